import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Agents } from './Agents';
import { ChangeRequests } from './ChangeRequests';

// The client retries what is worth retrying, and a form's text should not change under the hands of its user.
const queries = new QueryClient({ defaultOptions: { queries: { retry: false, refetchOnWindowFocus: false } } });

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <main>
        <h1>Agent dashboard</h1>
        <Agents />
        <ChangeRequests />
      </main>
    </QueryClientProvider>
  </StrictMode>,
);
