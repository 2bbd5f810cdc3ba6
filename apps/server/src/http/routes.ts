import { Injectable } from '@nestjs/common';
import { METHOD_METADATA } from '@nestjs/common/constants.js';
import { DiscoveryService } from '@nestjs/core';

export interface Route {
  controller: object;
  method: string;
  handler: (...args: never[]) => unknown;
}

@Injectable()
export class Routes {
  constructor(private readonly discovery: DiscoveryService) {}

  all(): Route[] {
    return this.discovery.getControllers().flatMap(({ instance }) => {
      const controller = Object.getPrototypeOf(instance) as Record<string, Route['handler']>;
      return Object.getOwnPropertyNames(controller)
        .map((method) => ({ controller, method, handler: controller[method] as Route['handler'] }))
        .filter(({ handler }) => Reflect.hasMetadata(METHOD_METADATA, handler));
    });
  }
}
