package io.tagwell.api.settings;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** An enum of a {@link Setting#choice} whose constants are typed otherwise than they are named. */
@ConsumerType
public interface Spelled {
    /** The spellings to accept. The first is the one to show. */
    List<String> spellings();
}
