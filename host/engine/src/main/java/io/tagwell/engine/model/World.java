package io.tagwell.engine.model;

import io.tagwell.engine.routing.FilterIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One generation of one compiled model. Immutable, and every answer is a function of it alone: it does not know which
 * topics exist, so a pattern's instance is there for whoever asks with its topic.
 */
public final class World {
    private final WorldId id;
    private final long generation;
    private final Map<String, ModelType> types;
    private final List<Instance> listed;
    private final Map<String, Instance> listedByUri;
    private final Map<String, List<Instance>> listedByTopic;
    private final List<InstancePattern> patterns;
    private final FilterIndex<Integer> patternsByFilter;

    /** The parts are sound, as the compiler leaves them. */
    public World(
            WorldId id, long generation, List<ModelType> types, List<Instance> listed, List<InstancePattern> patterns) {
        this.id = id;
        this.generation = generation;
        this.types = new LinkedHashMap<>();
        types.forEach(type -> this.types.put(type.uri(), type));
        this.listed = List.copyOf(listed);
        listedByUri = new HashMap<>();
        listedByTopic = new HashMap<>();
        for (Instance instance : listed) {
            listedByUri.put(instance.uri(), instance);
            if (instance.topic() != null) {
                listedByTopic
                        .computeIfAbsent(instance.topic(), topic -> new ArrayList<>(1))
                        .add(instance);
            }
        }
        listedByTopic.replaceAll((topic, instances) -> List.copyOf(instances));
        this.patterns = List.copyOf(patterns);
        patternsByFilter = new FilterIndex<>();
        for (int i = 0; i < patterns.size(); i++) {
            patternsByFilter.add(patterns.get(i).filter(), i);
        }
    }

    private World(World same, long generation) {
        id = same.id;
        this.generation = generation;
        types = same.types;
        listed = same.listed;
        listedByUri = same.listedByUri;
        listedByTopic = same.listedByTopic;
        patterns = same.patterns;
        patternsByFilter = same.patternsByFilter;
    }

    /** The same model under another number. */
    public World asGeneration(long number) {
        return new World(this, number);
    }

    public WorldId id() {
        return id;
    }

    public long generation() {
        return generation;
    }

    /** In the order of the file. */
    public Collection<ModelType> types() {
        return Collections.unmodifiableCollection(types.values());
    }

    public @Nullable ModelType type(String uri) {
        return types.get(uri);
    }

    /** In the order of the file. */
    public List<Instance> listed() {
        return listed;
    }

    /** Its listed instances and leaves together, as a measure of the memory that it takes. */
    public long size() {
        return listed.size()
                + types.values().stream()
                        .mapToLong(type -> type.leaves().size())
                        .sum();
    }

    public List<InstancePattern> patterns() {
        return patterns;
    }

    /**
     * The instances that a topic feeds, listed ones first. A pattern makes none whose URI is taken, and none where a
     * listed instance of its type has the topic already.
     */
    public List<Instance> instancesOf(String topic) {
        return instancesOf(topic, patterns.size());
    }

    private List<Instance> instancesOf(String topic, int firstPatterns) {
        List<Instance> own = listedByTopic.getOrDefault(topic, List.of());
        List<Integer> matching = patterns.isEmpty() ? List.of() : patternsByFilter.match(topic);
        if (matching.isEmpty()) {
            return own;
        }
        Collections.sort(matching);
        List<Instance> found = new ArrayList<>(own);
        for (int index : matching) {
            Instance made = index < firstPatterns ? patterns.get(index).instanceOf(topic) : null;
            if (made != null && !listedByUri.containsKey(made.uri()) && !isDisplaced(made, found)) {
                found.add(made);
            }
        }
        return found;
    }

    /** The instance that this one of the {@link #patterns} adds to {@link #instancesOf} the topic, if it adds one. */
    public @Nullable Instance madeBy(int pattern, String topic) {
        List<Instance> earlier = instancesOf(topic, pattern);
        List<Instance> with = instancesOf(topic, pattern + 1);
        return with.size() > earlier.size() ? with.get(earlier.size()) : null;
    }

    private static boolean isDisplaced(Instance made, List<Instance> others) {
        for (Instance other : others) {
            if (other.listed()
                    ? other.type().isA(made.type().uri())
                    : other.uri().equals(made.uri())) {
                return true;
            }
        }
        return false;
    }

    /**
     * The listed instance with this URI, or else each that a pattern would make with it, in the order of the patterns.
     * There are several where patterns share a form, such as {@code urn:demo:{id}}: the topic that appears decides.
     */
    public List<Instance> instancesNamed(String uri) {
        Instance instance = listedByUri.get(uri);
        if (instance != null) {
            return List.of(instance);
        }
        return patterns.stream()
                .flatMap(pattern -> pattern.topicsOf(uri).stream())
                .distinct()
                .flatMap(topic -> instancesOf(topic).stream())
                .filter(made -> made.uri().equals(uri))
                .toList();
    }

    @Override
    public String toString() {
        return id + " generation " + generation;
    }
}
