package io.tagwell.api.settings;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An enum of a {@link Setting#choice} whose constants are typed otherwise than they are named. The host calls it on any
 * thread and under no deadline, whenever it reads or describes a record, so it must return a constant and not fail.
 */
@ConsumerType
public interface Spelled {
    /** The spellings to accept. The first is the one to show. */
    List<String> spellings();
}
