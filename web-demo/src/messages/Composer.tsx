import { useMutation } from '@tanstack/react-query';
import { type SubmitEvent, useState } from 'react';
import { Fault } from '../ui/Fault';
import { TextField } from '../ui/fields';
import type { SessionProps } from './Thread';
import { useRefusal } from './use-refusal';

export function Composer({ client, projectId, sessionId, onSend }: SessionProps & { onSend(): void }) {
  const [text, setText] = useState('');
  const [refusal, refuse] = useRefusal(text);
  const send = useMutation({
    mutationFn: () => client.session(projectId, sessionId).message(text),
    onSuccess: () => setText(''),
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (send.isPending || text.trim() === '') return;
    onSend();
    refuse(undefined);
    send.mutate(undefined, { onError: refuse });
  }

  return (
    <form className="fields" onSubmit={submit}>
      <TextField label="Your answer" value={text} onChange={setText} />
      <button type="submit" className="primary" aria-disabled={text.trim() === ''}>
        Send
      </button>
      <Fault error={refusal} label="Not sent" />
    </form>
  );
}
