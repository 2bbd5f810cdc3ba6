import { type INestApplication, Injectable, RequestMethod } from '@nestjs/common';
import { HTTP_CODE_METADATA, METHOD_METADATA } from '@nestjs/common/constants.js';
import { Reflector } from '@nestjs/core';
import type { OpenAPIObject, OperationObject, SchemaObject } from '@nestjs/swagger';
import { z } from 'zod';
import { apiErrorSchema, TOOLS } from '#contract';
import { RULE, type Rule } from '../auth/principal.js';
import { TakesFile } from '../http/body.interceptor.js';
import { Described } from '../http/decorators.js';
import { type Route, Routes } from '../http/routes.js';
import { VERSION } from '../infrastructure/version.js';

type Swagger = typeof import('@nestjs/swagger');

const TOOL_PATH = '/api/v1/sessions/{id}/tools/{tool}';

function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): SchemaObject {
  return z.toJSONSchema(schema, { io, target: 'openapi-3.0', override: dropListingHints }) as SchemaObject;
}

/** The contract's hints for MCP listings are no keywords of OpenAPI. */
function dropListingHints({ jsonSchema }: { jsonSchema: Record<string, unknown> }): void {
  delete jsonSchema.listedAs;
  delete jsonSchema.shared;
}

/** Swagger calls a query parameter required even when its schema is optional, as all of ours are. */
function makeQueriesOptional({ paths }: OpenAPIObject): void {
  const operations = Object.values(paths).flatMap((path) => Object.values(path) as OperationObject[]);
  for (const parameter of operations.flatMap(({ parameters = [] }) => parameters)) {
    if ('in' in parameter && parameter.in === 'query') parameter.required = false;
  }
}

/** Gives each tool a path of its own, with its arguments. */
function addTools({ paths }: OpenAPIObject): void {
  const general = paths[TOOL_PATH]?.post as OperationObject;
  for (const { name, description, input } of TOOLS) {
    paths[TOOL_PATH.replace('{tool}', name)] = {
      post: {
        ...general,
        operationId: name,
        summary: description,
        tags: ['Tools'],
        parameters: general.parameters?.filter((parameter) => !('name' in parameter && parameter.name === 'tool')),
        requestBody: { content: { 'application/json': { schema: jsonSchemaOf(input, 'input') } } },
      },
    };
  }
}

/** Made from the routes and their schemas when it is first asked for, since Swagger is slow to load. */
@Injectable()
export class OpenApi {
  private app?: INestApplication;
  private made?: Promise<OpenAPIObject>;

  constructor(
    private readonly routes: Routes,
    private readonly reflector: Reflector,
  ) {}

  describe(app: INestApplication): void {
    this.app = app;
  }

  document(): Promise<OpenAPIObject> {
    this.made ??= this.make();
    return this.made;
  }

  private async make(): Promise<OpenAPIObject> {
    const swagger = await import('@nestjs/swagger');
    for (const route of this.routes.all()) {
      const descriptor = Object.getOwnPropertyDescriptor(route.controller, route.method) as PropertyDescriptor;
      for (const decorate of this.decoratorsFor(route, swagger)) decorate(route.controller, route.method, descriptor);
    }
    const heading = new swagger.DocumentBuilder().setTitle('Tapyard').setVersion(VERSION).addBearerAuth({
      type: 'http',
      bearerFormat: 'opaque',
    });
    const document = swagger.SwaggerModule.createDocument(this.app as INestApplication, heading.build(), {
      operationIdFactory: (_controller, method) => method,
    });
    makeQueriesOptional(document);
    addTools(document);
    return document;
  }

  private decoratorsFor({ handler }: Route, swagger: Swagger): MethodDecorator[] {
    const described = this.reflector.get(Described, handler);
    if (!described) return [swagger.ApiExcludeEndpoint()];
    const rule = this.reflector.get<Rule>(RULE, handler);
    const isPost = this.reflector.get<RequestMethod>(METHOD_METADATA, handler) === RequestMethod.POST;
    const status = this.reflector.get<number | undefined>(HTTP_CODE_METADATA, handler) ?? (isPost ? 201 : 200);
    const schema = described.answer && jsonSchemaOf(described.answer, 'output');
    return [
      swagger.ApiOperation({ summary: described.summary, description: `Allowed: ${rule.join(' or ')}.` }),
      swagger.ApiResponse({ status, description: 'Done.', ...(schema && { schema }) }),
      swagger.ApiDefaultResponse({ description: 'Refused or failed.', schema: jsonSchemaOf(apiErrorSchema, 'output') }),
      ...(this.reflector.get(TakesFile, handler)
        ? [
            swagger.ApiConsumes('application/octet-stream'),
            swagger.ApiBody({ schema: { type: 'string', format: 'binary' } }),
          ]
        : []),
      ...(rule[0] === 'anyone' ? [] : [swagger.ApiBearerAuth()]),
    ];
  }
}
