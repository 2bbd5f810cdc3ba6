import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { FleetModule } from '../fleet/fleet.module.js';
import { HttpModule } from '../http/http.module.js';
import { RunsModule } from '../runs/runs.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { Consequences } from './people/consequences.js';
import { ProjectsController } from './people/projects.controller.js';
import { Projects } from './people/projects.js';
import { UsersController } from './people/users.controller.js';
import { Users } from './people/users.js';
import { AccountController } from './sign-in/account.controller.js';
import { GuessLimits } from './sign-in/guess-limits.js';
import { OidcController } from './sign-in/oidc.controller.js';
import { Oidc } from './sign-in/oidc.js';
import { Redemptions } from './sign-in/redemptions.js';
import { SignInController } from './sign-in/sign-in.controller.js';
import { SignIns } from './sign-in/sign-ins.js';
import { NamedTokens } from './tokens/named-tokens.js';
import { TokensController } from './tokens/tokens.controller.js';

/** People, their projects and their tokens. `auth` holds what each request needs of them. */
@Module({
  imports: [AuthModule, HttpModule, FleetModule, SessionsModule, RunsModule],
  controllers: [
    SignInController,
    OidcController,
    AccountController,
    UsersController,
    ProjectsController,
    TokensController,
  ],
  providers: [SignIns, Redemptions, GuessLimits, Oidc, Users, Projects, Consequences, NamedTokens],
})
export class IdentityModule {}
