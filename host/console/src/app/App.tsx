import { request, type Session, session } from '../api/client';
import { useLoad } from '../api/hooks';
import { Notice } from '../ui/Notice';
import { place } from './router';
import { Shell } from './Shell';
import { Gate, SignIn } from './SignIn';

export function App() {
  const known = session.value !== undefined;
  const { problem } = useLoad(
    'session',
    async (abort) => {
      session.value = await request<Session>('GET', '/session', undefined, abort);
    },
    { every: known ? undefined : 2000 },
  );
  const byLink = ['setup', 'sign-in'].includes(place.value.segments[0] ?? '');

  if (!known) return <Gate title="Tagwell">{problem && <Notice tone="bad">{problem.message}</Notice>}</Gate>;
  if (byLink || !session.value) return <SignIn noUsers={problem?.document.setup === true} />;
  return <Shell user={session.value.user} />;
}
