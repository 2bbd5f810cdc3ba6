import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { Response } from 'express';
import { type ApiErrorBody, ToolError } from '#contract';
import { Log } from '../infrastructure/log.js';
import { ApiError, unexpected } from './api-error.js';

export function sendError(response: Response, { status, code, message }: ApiError): void {
  if (status === 401) response.set('www-authenticate', 'Bearer');
  response.status(status).json({ error: { code, message } } satisfies ApiErrorBody);
}

@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const refusal = this.explain(error);
    const response = host.switchToHttp().getResponse<Response>();
    if (response.headersSent) response.destroy();
    else sendError(response, refusal);
  }

  private explain(error: unknown): ApiError {
    if (error instanceof ApiError) return error;
    if (error instanceof ToolError) return new ApiError(400, error.code, error.message);
    if (error instanceof HttpException && error.getStatus() === 404) {
      return new ApiError(404, 'not_found', 'There is no such route. /api/v1/openapi.json lists them.');
    }
    if (error instanceof HttpException && error.getStatus() < 500) {
      return new ApiError(error.getStatus(), 'bad_params', error.message);
    }
    this.log.failure('answering a request', error);
    return unexpected(error);
  }
}
