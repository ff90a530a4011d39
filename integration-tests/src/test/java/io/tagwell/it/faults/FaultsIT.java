package io.tagwell.it.faults;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.it.faults.Crashes.Moment;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The short campaign. {@code benchmarks/faults} runs the long ones. */
class FaultsIT {
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void nothingAcknowledgedIsLostUntilASyncIsTakenAway(@TempDir Path folder) throws Exception {
        try (Campaign campaign = new Campaign(folder, Long.getLong("tagwell.seed", 1))) {
            try {
                campaign.start();
                for (Fault fault : List.of(
                        Fault.LINKS_SWALLOW,
                        Fault.NEW_BUNDLE,
                        Fault.NEW_CONFIGURATION,
                        Fault.NEW_MODEL,
                        Fault.FULL_DISK,
                        Fault.FAILING_SYNC)) {
                    campaign.inflict(fault);
                }
                campaign.crash(Moment.SEALING, true);
                campaign.crash(Moment.BACKFILL, true);
                campaign.inflict(Fault.CLOCK_STEPS);
                campaign.inflict(Fault.DAMAGED_SEGMENT);
                campaign.finish();
            } catch (Exception | AssertionError failure) {
                throw new AssertionError(failure + "\n" + campaign.evidence(), failure);
            }

            campaign.cutPowerWithoutJournalSync();
            assertThatThrownBy(campaign::check).hasMessageContaining("History: plant/stamped lacks");
        }
    }
}
