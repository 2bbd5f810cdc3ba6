import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Device } from '#contract';
import { Cluster } from '../../infrastructure/cluster.js';
import { Database } from '../../infrastructure/database/database.js';
import { Jobs } from '../../infrastructure/jobs.js';
import { Log } from '../../infrastructure/log.js';
import type { HeldLease } from '../session-store.js';
import { BoardReader } from './board-reader.js';
import { devicesFor } from './explanations.js';
import { Granter } from './granter.js';
import { wouldLose } from './matcher.js';
import { refusalOf } from './refusals.js';
import type { Claim } from './rules.js';
import { type Standing, Survey } from './survey.js';

/** An announcement may be lost, so no survey is trusted for longer. */
const SURVEY_KEPT_MS = 1000;
/** The pause between two surveys grows with the queue, so that asking after it leaves time for serving it. */
const PAUSE_MS_PER_REQUEST = 0.02;

/** Answers every question about the queue from a survey that all who ask share. None of them takes the board's lock. */
@Injectable()
export class Scheduler implements OnModuleInit {
  private queueVersion = 0;
  private latest?: { survey: Survey; queueVersion: number; fleetVersion: number };
  private surveyedAt = 0;
  private next?: Promise<Survey>;
  private rested: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly jobs: Jobs,
    private readonly reader: BoardReader,
    private readonly granter: Granter,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    // Not awaited: a flood of requests would otherwise fill every worker with jobs that wait for the same survey.
    this.jobs.handle('match', () => Promise.resolve(this.surveyInBackground()));
    for (const topic of ['queue', 'session', 'lease'] as const) {
      this.cluster.subscribe(topic, () => (this.queueVersion += 1));
    }
  }

  /** Refuses a claim that could never be served, that is over its project's quota, or for which the queue has no room. */
  async refuseIfHopeless(claim: Claim): Promise<void> {
    if (!refusalOf((await this.recentSurvey()).board, claim)) return;
    // The phone may have joined through another copy a moment ago.
    this.reader.forgetFleet();
    const refusal = refusalOf((await this.surveyAnew()).board, claim);
    if (refusal) throw refusal;
  }

  /** The enrolled devices that could ever serve one of a claim's selectors, each in the state it has between leases. */
  async devicesFor(claim: Claim): Promise<Device[]> {
    return devicesFor((await this.recentSurvey()).board, claim);
  }

  /** Whether a run should give its phone up between scripts: another request comes first, or it is to be drained. */
  async hasBetterClaim({ sessionId, deviceId }: Pick<HeldLease, 'sessionId' | 'deviceId'>): Promise<boolean> {
    const holder = await this.database.session.findUniqueOrThrow({ where: { id: sessionId } });
    const { board } = await this.survey();
    return wouldLose(board, { ...holder, selectors: [], askedAt: holder.createdAt.getTime() }, deviceId);
  }

  announceRequest(): void {
    this.cluster.publish('queue');
    this.jobs.add('match', {});
  }

  /** Where a queued session stands. There is nothing to say of one whose devices are about to be granted. */
  async standingOf(sessionId: string): Promise<Standing | undefined> {
    // It may have been queued through another copy a moment ago.
    return (await this.survey()).standingOf(sessionId) ?? (await this.surveyAnew()).standingOf(sessionId);
  }

  /** Answers at once, by the last survey, and sees to it that there is a newer one for the next time. */
  seemsQueued(sessionId: string): boolean {
    if (!this.next && Date.now() - this.surveyedAt > SURVEY_KEPT_MS) this.surveyInBackground();
    return this.latest?.survey.has(sessionId) ?? false;
  }

  /** As new as the last change that this copy has heard of. */
  survey(): Promise<Survey> {
    return this.latest?.queueVersion === this.queueVersion ? this.recentSurvey() : this.surveyAnew();
  }

  /** Read after this call. Whatever it finds free is granted. */
  surveyAnew(): Promise<Survey> {
    this.next ??= this.rested.then(() => {
      this.next = undefined;
      const reading = this.read();
      this.rested = reading.then(pauseAfter, () => {});
      return reading;
    });
    return this.next;
  }

  /** Up to date on the devices, and perhaps a moment behind the queue. */
  private recentSurvey(): Promise<Survey> {
    const { latest } = this;
    if (latest?.fleetVersion !== this.reader.fleetVersion) return this.surveyAnew();
    return Date.now() - latest.survey.board.now < SURVEY_KEPT_MS ? Promise.resolve(latest.survey) : this.surveyAnew();
  }

  private surveyInBackground(): void {
    this.log.background('surveying the queue', this.surveyAnew());
  }

  private async read(): Promise<Survey> {
    this.surveyedAt = Date.now();
    const versions = { queueVersion: this.queueVersion, fleetVersion: this.reader.fleetVersion };
    const survey = new Survey(await this.reader.read(this.database));
    this.latest = { survey, ...versions };
    if (survey.plan.grants.length > 0) this.log.background('granting devices', this.granter.grantWhatIsFree());
    return survey;
  }
}

function pauseAfter({ board }: Survey): Promise<void> {
  return sleep(board.queue.length * PAUSE_MS_PER_REQUEST);
}
