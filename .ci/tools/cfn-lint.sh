# shellcheck shell=bash
[ -x "$TOOLS/cfn-lint/bin/pip" ] || python3 -m venv "$TOOLS/cfn-lint"
"$TOOLS/cfn-lint/bin/pip" install --quiet cfn-lint==1.64.0
