import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { NewsGateway } from './news.gateway.js';
import { PagesController } from './pages.controller.js';

@Module({ imports: [AuthModule], controllers: [PagesController], providers: [NewsGateway] })
export class DashboardModule {}
