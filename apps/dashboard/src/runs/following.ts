import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type Attempt, LIMITS, type Run, type StepResult } from '#contract';
import { queries } from '../farm/queries.js';
import { useFarm } from '../farm/signed-in.js';

export function useRun(id: string): UseQueryResult<Run> {
  const { client } = useFarm();
  return useQuery({
    queryKey: ['runs', id],
    queryFn: () => client.runs.get(id),
    // News of other runs says nothing of one that is over.
    staleTime: ({ state }) => (state.data?.state === 'finished' ? 'static' : 0),
  });
}

/** While an attempt runs, only its new steps are fetched. Once it has ended, only a mutation fetches them again. */
export function useSteps(runId: string, { id, state }: Attempt): UseQueryResult<StepResult[]> {
  const { client } = useFarm();
  const isRunning = state === 'running';
  const queryKey = [isRunning ? 'runs' : 'steps', runId, id, state];
  return useQuery({
    queryKey,
    async queryFn() {
      const steps = isRunning ? [...(queries.getQueryData<StepResult[]>(queryKey) ?? [])] : [];
      let page: StepResult[];
      do {
        page = await client.runs.steps(runId, id, steps.at(-1)?.number);
        steps.push(...page);
      } while (page.length === LIMITS.stepPage);
      return steps;
    },
    placeholderData: (earlier) => earlier,
  });
}
