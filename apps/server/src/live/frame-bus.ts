import { deserialize, serialize } from 'node:v8';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { Redis } from 'ioredis';
import type { Caption, LiveFrame } from '#contract';
import { Cluster } from '../infrastructure/cluster.js';
import { Settings } from '../infrastructure/settings.js';

export type LeaseNews = { frame: LiveFrame } | { caption: Caption };

/** A Redis that is slower than this no longer holds a host's frames back. */
const PUBLISH_MS = 1000;

/** It names the host, so that no host can speak for another's lease. */
export function channelOf(hostId: string, leaseId: string): string {
  return `tapyard:frames:${hostId}/${leaseId}`;
}

/**
 * Takes what a host sends to the copies that have a viewer of it, and to no others. It has Redis connections of its
 * own, since the cluster's carry commands.
 */
@Injectable()
export class FrameBus implements OnModuleInit, OnModuleDestroy {
  private readonly listeners = new Map<string, (news: LeaseNews) => void>();
  private publisher?: Redis;
  private subscriber?: Redis;

  constructor(
    private readonly settings: Settings,
    private readonly cluster: Cluster,
  ) {}

  async onModuleInit(): Promise<void> {
    const { redisUrl } = this.settings;
    if (!redisUrl) return;
    const { Redis } = await import('ioredis');
    // What cannot be sent now is worth nothing later. Readiness already tells of a Redis that is away.
    const options = { enableOfflineQueue: false, autoResendUnfulfilledCommands: false, autoResubscribe: false };
    this.publisher = new Redis(redisUrl.href, { ...options, commandTimeout: PUBLISH_MS }).on('error', () => {});
    this.subscriber = new Redis(redisUrl.href, options).on('error', () => {});
    this.subscriber.on('ready', () => this.listeners.forEach((_listener, channel) => this.subscribe(channel)));
    this.subscriber.on('messageBuffer', (channel: Buffer, message: Buffer) => {
      const [copyId, news] = deserialize(message) as [string, LeaseNews];
      if (copyId !== this.cluster.copyId) this.listeners.get(channel.toString())?.(news);
    });
  }

  onModuleDestroy(): void {
    this.publisher?.disconnect();
    this.subscriber?.disconnect();
  }

  /** Resolves once it has been passed on, or lost. */
  async publish(channel: string, news: LeaseNews): Promise<void> {
    this.listeners.get(channel)?.(news);
    await this.publisher?.publish(channel, serialize([this.cluster.copyId, news])).catch(() => {});
  }

  /** A channel has one listener on a copy. Answers the function that ends it. */
  listen(channel: string, listener: (news: LeaseNews) => void): () => void {
    this.listeners.set(channel, listener);
    this.subscribe(channel);
    return () => {
      this.listeners.delete(channel);
      this.subscriber?.unsubscribe(channel).catch(() => {});
    };
  }

  private subscribe(channel: string): void {
    this.subscriber?.subscribe(channel).catch(() => {});
  }
}
