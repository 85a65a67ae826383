import { useMutation } from '@tanstack/react-query';
import { type SubmitEvent, useState } from 'react';
import { Fault } from '../ui/Fault';
import { TextField } from '../ui/fields';
import type { SessionProps } from './Thread';

export function Composer({ client, projectId, sessionId, onSend }: SessionProps & { onSend(): void }) {
  const [text, setText] = useState('');
  const send = useMutation({
    mutationFn: () => client.session(projectId, sessionId).message(text),
    onSuccess: () => setText(''),
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (send.isPending) return;
    onSend();
    send.mutate();
  }

  return (
    <form className="fields" onSubmit={submit}>
      <TextField label="Your answer" value={text} onChange={setText} />
      <button type="submit" className="primary" disabled={text.trim() === ''}>
        Send
      </button>
      <Fault error={send.error} label="Refused" />
    </form>
  );
}
