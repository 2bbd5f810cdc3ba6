import type { Response } from 'express';

export function sendPng(response: Response, png: Buffer): void {
  response.set('x-content-type-options', 'nosniff').type('png').send(png);
}
