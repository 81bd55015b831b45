// Ordinary calls through a generated client. They are compiled, and never run.
import createClient from 'openapi-fetch';
import type { paths } from './api.d.ts';

const client = createClient<paths>({ baseUrl: 'http://127.0.0.1:8080' });

export async function playFirstCard(id: string): Promise<string | undefined> {
  const params = { path: { id } };
  const spillere = ['Åse', null, { bot: true }, { name: 'Bo', bot: 'greedy' }];
  await client.POST('/games', { body: { id, regler: { antallRunder: 1 }, spillere, clock: { moveMs: 30_000 } } });
  await client.GET('/games', { params: { query: { status: 'running', limit: 10 } } });
  await client.PUT('/games/{id}/seats/{n}', { params: { path: { id, n: 1 } }, body: { name: 'Per' } });
  await client.POST('/games/{id}/rulings', { params, body: { adjust: -5, seat: 1, by: 'Liv', why: 'Late' } });
  await client.POST('/tournaments', { body: { name: 'friday' } });
  await client.POST('/tournaments/{id}/check-in', { params, body: { players: [{ name: 'Åse' }] } });

  const { data: view, error } = await client.GET('/games/{id}/view', { params });
  if (view?.lovlige?.fase !== 'SPILL') return error?.message;
  const { spiller, kort } = view.lovlige;
  await client.POST('/games/{id}/actions', {
    params,
    body: { handling: { type: 'SPILL', spiller, kort: kort[0] }, revision: view.revision, commandId: 'first' },
  });
  return kort[0].farge;
}
