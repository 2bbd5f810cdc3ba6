import { Module } from '@nestjs/common';
import { APP_FILTER, APP_INTERCEPTOR, APP_PIPE, DiscoveryModule } from '@nestjs/core';
import { BodyInterceptor } from './body.interceptor.js';
import { Cookies } from './cookies.js';
import { ErrorFilter } from './error.filter.js';
import { Routes } from './routes.js';
import { SchemaPipe } from './schema.pipe.js';

/** What every route shares: reading the body, parsing arguments and answering errors. */
@Module({
  imports: [DiscoveryModule],
  providers: [
    Routes,
    Cookies,
    { provide: APP_INTERCEPTOR, useClass: BodyInterceptor },
    { provide: APP_PIPE, useClass: SchemaPipe },
    { provide: APP_FILTER, useClass: ErrorFilter },
  ],
  exports: [Routes, Cookies],
})
export class HttpModule {}
