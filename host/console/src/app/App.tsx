import { beginSession, request, type Session, session, sessionEnded } from '../api/client';
import { useLoad } from '../api/hooks';
import { Notice } from '../ui/Notice';
import { place } from './router';
import { Shell } from './Shell';
import { Gate, SignIn, SignInAgain } from './SignIn';

export function App() {
  const known = session.value !== undefined;
  const { problem } = useLoad(
    'session',
    async (abort) => {
      beginSession(await request<Session>('GET', '/session', undefined, abort));
    },
    { every: known ? undefined : 2000 },
  );
  const byLink = ['setup', 'sign-in'].includes(place.value.segments[0] ?? '');

  if (!known) return <Gate title="Tagwell">{problem && <Notice tone="bad">{problem.message}</Notice>}</Gate>;
  if (byLink || !session.value) return <SignIn noUsers={problem?.document.setup === true} />;
  const { user } = session.value;
  return (
    <>
      <div hidden={sessionEnded.value}>
        <Shell key={user.name} user={user} />
      </div>
      {sessionEnded.value && <SignInAgain />}
    </>
  );
}
