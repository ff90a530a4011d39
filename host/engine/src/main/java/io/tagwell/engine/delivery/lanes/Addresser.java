package io.tagwell.engine.delivery.lanes;

import static java.util.Objects.requireNonNull;

import io.tagwell.engine.delivery.rows.Draft;
import io.tagwell.engine.delivery.rows.Member;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.Subject;
import io.tagwell.runtime.template.Token;
import io.tagwell.runtime.template.UnresolvedTokenException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Resolves a subscription's templates, and says once that values had to be changed to be legal. */
final class Addresser {
    private static final Logger LOG = LoggerFactory.getLogger(Addresser.class);
    private static final int MAX_REMEMBERED = 250_000;
    private static final int MAX_LOGGED = 10_000;

    private record Remembered(Member member, Map<String, String> addresses) {}

    private final BoundSubscription subscription;
    private final Consumer<String> warnings;
    private final boolean readsProperties;
    private final Map<String, Remembered> remembered = new HashMap<>();
    private final Set<String> logged = new HashSet<>();
    private final List<String> firstChanges = new ArrayList<>();
    private boolean warned;

    Addresser(BoundSubscription subscription, Consumer<String> warnings) {
        this.subscription = subscription;
        this.warnings = warnings;
        readsProperties = subscription.readsProperties();
    }

    BoundSubscription subscription() {
        return subscription;
    }

    Map<String, String> addresses(Draft draft) throws UnresolvedTokenException {
        Member member = draft.member();
        if (subscription.templates().isEmpty()) {
            return Map.of();
        } else if (member == null) {
            return resolve(Subject.ofRow(requireNonNull(draft.row())));
        } else if (readsProperties) {
            return resolve(member.subject(draft.values().get()));
        }
        Remembered known = remembered.get(draft.instance());
        if (known == null || !known.member().equals(member)) {
            known = new Remembered(member, resolve(member.subject(Cells.NONE)));
            if (remembered.size() >= MAX_REMEMBERED) {
                remembered.clear();
            }
            remembered.put(draft.instance(), known);
        }
        return known.addresses();
    }

    private Map<String, String> resolve(Subject subject) throws UnresolvedTokenException {
        firstChanges.clear();
        Map<String, String> addresses = subscription.addresses(subject, this::changed);
        if (!firstChanges.isEmpty()) {
            warned = true;
            warnings.accept("Values were changed to be legal in an address: " + String.join("; ", firstChanges)
                    + ". Further changes are logged at the debug level.");
        }
        return addresses;
    }

    private void changed(Token token, String value, String result) {
        if (!warned) {
            firstChanges.add(token + " '" + value + "' became '" + result + "'");
        } else if (LOG.isDebugEnabled() && logged.size() < MAX_LOGGED && logged.add(value)) {
            LOG.debug("In the subscription {}, {} became {}", subscription.name(), token, result);
        }
    }
}
