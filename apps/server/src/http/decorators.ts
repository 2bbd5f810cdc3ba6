import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request, Response } from 'express';
import { z } from 'zod';

/** What openapi.json says of a route. Swagger's own decorators would load Swagger at every start. */
export const Described = Reflector.createDecorator<{ summary: string; answer?: z.ZodType }>();

export function listingOf(item: z.ZodType): z.ZodType {
  return z.object({ items: z.array(item) });
}

/** A signal that aborts if the caller disconnects before it is answered. */
export const Departure = createParamDecorator((_data: unknown, context: ExecutionContext): AbortSignal => {
  const response = context.switchToHttp().getResponse<Response>();
  const departure = new AbortController();
  if (response.destroyed) departure.abort();
  response.once('close', () => response.writableEnded || departure.abort());
  return departure.signal;
});

/** The Host header, which has been checked. */
export const Authority = createParamDecorator(
  (_data: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<Request>().headers.host,
);
