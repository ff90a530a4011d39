package io.tagwell.engine.model.compile;

import io.tagwell.runtime.settings.Problem;
import java.util.List;
import java.util.stream.Collectors;

/** A model that cannot be compiled. */
public final class FaultyModelException extends Exception {
    private static final long serialVersionUID = 1;

    private final transient List<Problem> faults;

    public FaultyModelException(List<Problem> faults) {
        super(faults.stream().map(Problem::toString).collect(Collectors.joining("; ")), null, false, false);
        this.faults = List.copyOf(faults);
    }

    /** Each with its path in the model, or its line and column. */
    public List<Problem> faults() {
        return faults;
    }
}
