import { useValidation } from 'agent-remit/react';

export { useAskedYou } from 'agent-remit/client/react';
export { remit } from 'agent-remit/codemirror';

export const useIsValid = (text: string): boolean | undefined => useValidation(text).value?.valid;
