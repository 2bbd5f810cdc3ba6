export const PASSWORD = 'correct horse battery';

export const codeOf = ({ url }) => url.split('#link=')[1];

/** Any request, with any headers. Its body is JSON where it can be. */
export async function send(server, method, path, { token, project, body, headers, signal } = {}) {
  const response = await fetch(server.url + (path.startsWith('/') ? path : `/api/v1/${path}`), {
    method,
    signal,
    redirect: 'manual',
    headers: {
      connection: 'close',
      ...(token && { authorization: `Bearer ${token}` }),
      ...(project && { 'tapyard-project': project }),
      ...headers,
    },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  const isJson = text !== '' && response.headers.get('content-type')?.includes('application/json');
  return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
}

/** Invites a user, who accepts and is signed in as on the command line. */
export async function person(server, username, { project = 'default', ...invitation } = { role: 'member' }) {
  const { link } = await server.ok('POST', `users?project=${project}`, { username, ...invitation });
  const redemption = { code: codeOf(link), password: PASSWORD, client: 'cli' };
  const { user, token, agentToken } = await server.ok('POST', 'sign-in/link', redemption, { token: null });
  const ok = (method, path, body?) => server.ok(method, path, body, { token });
  return { id: user.id, username, token, agentToken, ok };
}
