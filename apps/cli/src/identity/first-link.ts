import { FarmClient, FarmError } from '#client';
import { plainFetch } from '../farm/http.js';
import { describeLink } from './wording.js';

/** What a server prints ends up in logs, so it prints a link only until the farm has an admin. */
export async function describeWayIn(url: string, token: string): Promise<string> {
  try {
    const link = await new FarmClient({ url, token, fetch: plainFetch }).identity.inviteFirstAdmin();
    return describeLink('This link makes the first admin', link);
  } catch (error) {
    if (!(error instanceof FarmError)) throw error;
    return 'If no admin can sign in, run `tapyard admin recover USERNAME` here.';
  }
}
