import { createKortix } from 'agent-remit/client';

export const projectId: string = import.meta.env.VITE_KORTIX_PROJECT_ID;
const kortix = createKortix({ backendUrl: '/v1', getToken: () => import.meta.env.VITE_KORTIX_TOKEN });
export const project = kortix.project(projectId);
