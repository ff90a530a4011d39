package io.tagwell.engine.access;

import io.tagwell.engine.config.ConfigException;
import io.tagwell.runtime.settings.Problem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an administrator says of a client. Null leaves a value as it is, or at its default.
 *
 * @param workspace empty for none
 */
public record ClientDraft(
        @Nullable String name,
        @Nullable String workspace,
        @Nullable List<String> publish,
        @Nullable List<String> subscribe,
        @Nullable Boolean enabled) {
    private static final int MAX_FILTERS = 1000;

    /** @throws ConfigException.Invalid naming every fault */
    ApiClient applyTo(ApiClient before) {
        String newWorkspace = workspace == null ? before.workspace() : workspace.isBlank() ? null : workspace.strip();
        ApiClient after = new ApiClient(
                before.id(),
                name == null ? before.name() : name.strip(),
                newWorkspace,
                publish == null ? before.publish() : List.copyOf(publish),
                subscribe == null ? before.subscribe() : List.copyOf(subscribe),
                enabled == null ? before.enabled() : enabled,
                before.created());
        Labels.checkText("name", after.name());
        if (newWorkspace != null) {
            Labels.checkWorkspace("workspace", newWorkspace);
        }
        List<Problem> problems = new ArrayList<>();
        check("publish", after.publish(), newWorkspace, problems);
        check("subscribe", after.subscribe(), newWorkspace, problems);
        if (!problems.isEmpty()) {
            throw new ConfigException.Invalid(problems);
        }
        return after;
    }

    private static void check(String right, List<String> filters, @Nullable String workspace, List<Problem> problems) {
        if (filters.size() > MAX_FILTERS) {
            problems.add(new Problem(right, "There are more than the limit of 1,000 filters", true));
            return;
        }
        for (int i = 0; i < filters.size(); i++) {
            try {
                if (Namespace.isReserved(
                                Grant.confine(filters.get(i), workspace).toString())
                        && right.equals("publish")) {
                    problems.add(new Problem(
                            right + ":" + i,
                            "Nothing is stored under _ingress or _errors: give the topic that the message lands on",
                            true));
                }
            } catch (IllegalArgumentException e) {
                problems.add(new Problem(right + ":" + i, String.valueOf(e.getMessage()), true));
            }
        }
    }
}
