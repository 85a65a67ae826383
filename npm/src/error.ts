/** What Remit throws for a wrong argument or a refused request. Branch on `code`; the message is for people. */
export class RemitError extends Error {
  override readonly name = 'RemitError';
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
