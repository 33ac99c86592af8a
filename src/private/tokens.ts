import { Tokenization } from 'aws-cdk-lib';

/** A text with a stand-in for each token, so that the rest can be checked. */
export function withTokensAs(text: string, standIn: string): string {
  return (
    Tokenization.reverseString(text)
      .mapTokens({ mapToken: () => standIn })
      .join({ join: (left, right) => `${left ?? ''}${right ?? ''}` }) ?? ''
  );
}
