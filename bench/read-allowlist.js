// Reads an allowlist file as an app would. Like the command, it gives status 2 for a file that it refuses.
const { Access, Allowlist } = require('cdk-kube-perimeter');

try {
  Access.internetFrom(Allowlist.fromFile(process.argv[2]));
} catch (error) {
  if (!error.message.includes('file-too-large')) throw error;
  process.exitCode = 2;
}
