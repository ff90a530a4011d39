import type { Disk } from '../../api/status';
import { bytes, duration } from '../../ui/format';
import { Card, Stat } from '../../ui/Page';

export function DiskCard({ disk }: { disk: Disk }) {
  const usable = Math.max(0, disk.freeBytes - disk.reserveBytes);
  const share = (size: number) => ({
    width: `${(100 * size) / (disk.historyBytes + disk.journalBytes + usable || 1)}%`,
  });
  const left = disk.secondsUntilReserve;
  return (
    <Card title="Disk">
      <dl class="stats">
        <Stat
          label="Lasts for"
          value={left === null ? '–' : duration(left)}
          note={left === null ? 'No steady growth seen yet' : 'At the recent rate'}
        />
        <Stat label="Free" value={bytes(usable)} note={`Besides a reserve of ${bytes(disk.reserveBytes)}`} />
        <Stat label="History" value={bytes(disk.historyBytes)} note="Sealed files" />
        <Stat
          label="Journal"
          value={bytes(disk.journalBytes)}
          note={disk.journalHeldBy && `Oldest part kept for ${disk.journalHeldBy}`}
        />
      </dl>
      <div class="disk-bar" aria-hidden="true">
        <span title="History" style={share(disk.historyBytes)} />
        <span title="Journal" style={share(disk.journalBytes)} />
      </div>
    </Card>
  );
}
