import type {
  Invitation,
  IssuedToken,
  LinkPreview,
  Me,
  Member,
  OneTimeLink,
  PasswordChange,
  Project,
  Redemption,
  Role,
  SignedIn,
  SignInClient,
  SignInMethods,
  Token,
  TokenRequest,
  User,
  UserChange,
  UserWithLink,
} from '#contract';
import type { Rest } from './rest.js';

/** Signing in, users, projects and tokens. The calls that lead to a sign-in need no token. */
export class IdentityClient {
  constructor(private readonly rest: Rest) {}

  signInMethods(): Promise<SignInMethods> {
    return this.rest.json('GET', ['sign-in']);
  }

  signIn(username: string, password: string, client: SignInClient): Promise<SignedIn> {
    return this.rest.json('POST', ['sign-in'], { body: { username, password, client } });
  }

  previewLink(code: string): Promise<LinkPreview> {
    return this.rest.json('POST', ['sign-in', 'link', 'preview'], { body: { code } });
  }

  redeemLink(redemption: Redemption): Promise<SignedIn> {
    return this.rest.json('POST', ['sign-in', 'link'], { body: redemption });
  }

  async signOut(signal?: AbortSignal): Promise<void> {
    await this.rest.bytes('POST', ['sign-out'], { signal });
  }

  me(): Promise<Me> {
    return this.rest.json('GET', ['me']);
  }

  async changePassword(change: PasswordChange): Promise<void> {
    await this.rest.bytes('POST', ['me', 'password'], { body: change });
  }

  signInLink(): Promise<OneTimeLink> {
    return this.rest.json('POST', ['me', 'links']);
  }

  users(): Promise<User[]> {
    return this.rest.list(['users']);
  }

  invite(invitation: Invitation): Promise<UserWithLink> {
    return this.rest.json('POST', ['users'], { body: invitation });
  }

  changeUser(username: string, change: UserChange): Promise<User> {
    return this.rest.json('PATCH', ['users', username], { body: change });
  }

  resetPassword(username: string): Promise<UserWithLink> {
    return this.rest.json('POST', ['users', username, 'reset']);
  }

  inviteFirstAdmin(): Promise<OneTimeLink> {
    return this.rest.json('POST', ['admin', 'first']);
  }

  recoverAdmin(username: string): Promise<UserWithLink> {
    return this.rest.json('POST', ['admin', 'recover'], { body: { username } });
  }

  projects(): Promise<Project[]> {
    return this.rest.list(['projects']);
  }

  createProject(id: string): Promise<Project> {
    return this.rest.json('POST', ['projects'], { body: { id } });
  }

  members(): Promise<Member[]> {
    return this.rest.list(['members']);
  }

  setMember(username: string, role: Role): Promise<Member> {
    return this.rest.json('PUT', ['members', username], { body: { role } });
  }

  async removeMember(username: string): Promise<void> {
    await this.rest.bytes('DELETE', ['members', username]);
  }

  tokens(): Promise<Token[]> {
    return this.rest.list(['tokens']);
  }

  createToken(request: TokenRequest): Promise<IssuedToken> {
    return this.rest.json('POST', ['tokens'], { body: request });
  }

  revokeToken(id: string): Promise<Token> {
    return this.rest.json('DELETE', ['tokens', id]);
  }
}
