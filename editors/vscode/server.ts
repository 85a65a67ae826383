import { serve } from '../../npm/dist/lsp/server.js';

serve();
