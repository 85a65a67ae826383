import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App';
import { Library } from './state/library';

const library = new Library();
await library.start();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App library={library} />
  </StrictMode>,
);
