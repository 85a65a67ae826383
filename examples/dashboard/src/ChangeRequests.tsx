import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ChangeRequestReview, useChangeRequestReview } from 'agent-remit/client/react';
import { useState } from 'react';
import { Changes, Message } from './Changes';
import { project, projectId } from './kortix';

export function ChangeRequests() {
  const { data, error } = useQuery({ queryKey: ['change-requests'], queryFn: () => project.changeRequests.list() });
  const [opened, setOpened] = useState<number>();
  return (
    <section aria-labelledby="requests">
      <h2 id="requests">Change requests</h2>
      {error && <p role="alert">{error.message}</p>}
      {data?.change_requests.length === 0 && <p>There are none.</p>}
      {data?.change_requests.map(({ number, title, status }) => (
        <article key={number}>
          <button
            type="button"
            className="title"
            aria-expanded={opened === number}
            onClick={() => setOpened(opened === number ? undefined : number)}
          >
            #{number} {title}
          </button>{' '}
          <small>{status}</small>
          {opened === number && <Review number={number} />}
        </article>
      ))}
    </section>
  );
}

function Review({ number }: { number: number }) {
  const queries = useQueryClient();
  const { data, error } = useChangeRequestReview(projectId, number, { actor: { role: 'manager' } });
  const merge = useMutation({
    mutationFn: (reviewed: ChangeRequestReview) => project.changeRequests.mergeReviewed(reviewed),
    // After a merge the agents have changed. After a refusal, the request may have.
    onSettled: () => queries.invalidateQueries(),
  });
  if (!data) return error ? <p role="alert">{error.message}</p> : <p>Loading…</p>;

  const { changeRequest, review, complete, outdated } = data;
  return (
    <>
      <blockquote>
        <Message text={changeRequest.description} />
      </blockquote>
      <Changes changes={review.changes} />
      {!complete && <p role="alert">Some files could not be read, so this may not be everything.</p>}
      {outdated && <p role="alert">This branch does not merge cleanly. Ask for it to be brought up to date.</p>}
      {review.merge?.allowed === false && <p role="alert">{review.merge.message}</p>}
      {changeRequest.status === 'open' && (
        <button
          type="button"
          disabled={merge.isPending || outdated || !review.merge?.allowed}
          onClick={() => merge.mutate(data)}
        >
          Merge
        </button>
      )}{' '}
      <span role="status">{merge.isSuccess && 'Merged.'}</span>
      {merge.data?.asReviewed === false && <p role="alert">It changed as it was merged. This is what went in.</p>}
      {merge.error && <p role="alert">{merge.error.message}</p>}
    </>
  );
}
