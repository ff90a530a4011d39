package io.tagwell.engine.delivery.rows;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.model.Instance;
import io.tagwell.engine.model.InstancePattern;
import io.tagwell.engine.model.ModelType;
import io.tagwell.engine.model.World;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.row.TypedSchema;
import io.tagwell.runtime.template.TokenTemplate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The four modes that send the values of the model's instances. */
abstract sealed class ModelScope implements Scope {
    private static final int MAX_WARNINGS = 1000;

    final World world;
    private final Scopes scopes;
    private final Map<ModelType, Projection> projections = new ConcurrentHashMap<>();
    private final Map<String, List<Member>> byTopic = new ConcurrentHashMap<>();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    private ModelScope(Scopes scopes, World world) {
        this.scopes = scopes;
        this.world = world;
    }

    /** The type whose columns an instance's rows have. */
    abstract ModelType columnsOf(ModelType instanceType);

    /** The type of its instances, or the most general of them. */
    abstract ModelType type();

    abstract boolean has(Instance instance);

    abstract Stream<Instance> listed();

    @Override
    public Selection selection() {
        return scopes.selection();
    }

    @Override
    public TypedSchema schema() {
        return projection(type()).schema();
    }

    private Projection projection(ModelType type) {
        return projections.computeIfAbsent(
                type, unused -> new Projection(selection(), columnsOf(type), type, this::warnOnce));
    }

    private void warnOnce(String subject, Supplier<String> message) {
        if (warned.size() < MAX_WARNINGS && warned.add(subject)) {
            scopes.warnings().accept(message.get());
        }
    }

    private Member memberOf(Instance instance) {
        return new ModelMember(instance, projection(instance.type()));
    }

    @Override
    public List<Member> membersOf(String topic) {
        List<Member> members = byTopic.get(topic);
        if (members == null) {
            members = world.instancesOf(topic).stream()
                    .filter(this::has)
                    .map(this::memberOf)
                    .toList();
            byTopic.put(topic, members);
        }
        return members;
    }

    @Override
    public boolean feeds(String topic) {
        return world.instancesOf(topic).stream().anyMatch(this::has);
    }

    @Override
    public @Nullable Member member(String uri) {
        return appeared(world.instancesNamed(uri).stream().filter(this::has).toList())
                .map(this::memberOf)
                .orElse(null);
    }

    /** Of those that patterns would make with one URI, the one whose topic exists. */
    Optional<Instance> appeared(List<Instance> candidates) {
        return candidates.stream()
                .filter(each -> each.listed() || scopes.dictionary().topic(requireNonNull(each.topic())) != null)
                .findFirst();
    }

    @Override
    public List<Member> members(Collection<String> topics) {
        Stream<Instance> made = world.patterns().isEmpty()
                ? Stream.empty()
                : topics.stream()
                        .flatMap(topic -> world.instancesOf(topic).stream())
                        .filter(each -> !each.listed() && has(each));
        return Stream.concat(listed(), made).map(this::memberOf).toList();
    }

    @Override
    public List<String> warnings(TokenTemplate template) {
        Projection projection = projection(type());
        return template.tokens().stream()
                .filter(token -> !token.builtInOnly())
                .flatMap(token -> projection.warningFor(token).stream())
                .toList();
    }

    /** {@code Type} and {@code TypeProperty}. */
    static final class OfType extends ModelScope {
        private final ModelType type;

        OfType(Scopes scopes, World world, ModelType type) {
            super(scopes, world);
            this.type = type;
        }

        @Override
        ModelType columnsOf(ModelType instanceType) {
            return type;
        }

        @Override
        ModelType type() {
            return type;
        }

        @Override
        boolean has(Instance instance) {
            return instance.type().isA(type.uri());
        }

        @Override
        Stream<Instance> listed() {
            return world.listed().stream().filter(this::has);
        }

        @Override
        public Stream<String> listedTopics() {
            return listed().flatMap(instance -> Stream.ofNullable(instance.topic()));
        }

        @Override
        public List<TopicFilter> filters() {
            return world.patterns().stream()
                    .filter(pattern -> pattern.type().isA(type.uri()))
                    .map(InstancePattern::filter)
                    .toList();
        }
    }

    /** {@code Instance} and {@code InstanceProperty}. */
    static final class OfInstance extends ModelScope {
        private final List<Instance> candidates;
        private volatile boolean known;

        /** @param candidates the listed instance, or each that a pattern would make with the URI */
        OfInstance(Scopes scopes, World world, List<Instance> candidates) {
            super(scopes, world);
            this.candidates = candidates;
        }

        /** A pattern such as {@code urn:demo:{id}} fits a misspelt URI too, so only a topic that has appeared counts. */
        @Override
        public @Nullable String fault() {
            known = known || appeared(candidates).isPresent();
            return known
                    ? null
                    : "The model " + world.id() + " has no instance "
                            + selection().instanceUri() + ". A message on "
                            + candidates.get(0).topic() + " would make one";
        }

        @Override
        ModelType columnsOf(ModelType instanceType) {
            return instanceType;
        }

        @Override
        ModelType type() {
            return appeared(candidates).orElse(candidates.get(0)).type();
        }

        @Override
        boolean has(Instance instance) {
            return candidates.contains(instance);
        }

        @Override
        Stream<Instance> listed() {
            return candidates.stream().filter(Instance::listed);
        }

        @Override
        public Stream<String> listedTopics() {
            return candidates.stream().flatMap(instance -> Stream.ofNullable(instance.topic()));
        }
    }
}
