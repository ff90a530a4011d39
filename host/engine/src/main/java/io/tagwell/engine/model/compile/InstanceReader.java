package io.tagwell.engine.model.compile;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Instance;
import io.tagwell.engine.model.InstancePattern;
import io.tagwell.engine.model.ModelType;
import io.tagwell.engine.model.StaticValues;
import io.tagwell.engine.model.TypeShape;
import io.tagwell.engine.model.World;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a model's patterns and listed instances. */
final class InstanceReader {
    private static final int MAX_PATTERNS = 1000;
    private static final List<String> KEYS = List.of("uri", "type", "label", "topic", "values", "source", "target");
    /** In the order of a relationship's first two leaves. */
    private static final List<String> ENDS = List.of("source", "target");

    private record Link(Part part, ModelType type) {}

    private final Declarations declarations;
    private final Map<String, ModelType> types;
    private final List<InstancePattern> patterns = new ArrayList<>();
    private final List<Instance> listed = new ArrayList<>();
    /** Faulty instances are here too, so that whatever refers to one is not reported as well. */
    private final Set<String> uris = new HashSet<>();

    private final List<Link> links = new ArrayList<>();

    InstanceReader(Part model, Declarations declarations, Map<String, ModelType> types) {
        this.declarations = declarations;
        this.types = types;
        List<Part> parts = model.objects("patterns");
        if (parts.size() > MAX_PATTERNS) {
            model.fault("patterns", "A world has at most " + MAX_PATTERNS + " patterns");
        }
        for (Part part : parts.subList(0, Math.min(parts.size(), MAX_PATTERNS))) {
            Optional.ofNullable(new PatternReader(part.allowing(KEYS)).read(typeOf(part)))
                    .ifPresent(patterns::add);
        }
        model.objects("instances").forEach(part -> instance(part.allowing(KEYS)));
    }

    List<InstancePattern> patterns() {
        return patterns;
    }

    List<Instance> listed() {
        return listed;
    }

    private @Nullable ModelType typeOf(Part part) {
        String uri = part.name("type");
        Declared declared = uri == null ? null : declarations.get(uri);
        if (uri != null && declared == null) {
            part.unknown("type", "type", uri, declarations.uris());
        } else if (declared != null && !declared.kind().hasInstances()) {
            part.fault("type", uri + " is of the kind " + declared.kind().spelling() + ", which has no instances");
            return null;
        }
        return declared == null ? null : types.get(uri);
    }

    private void instance(Part part) {
        String uri = part.uri("uri");
        ModelType type = typeOf(part);
        String label = part.text("label");
        String topic = part.text("topic");
        if (topic != null) {
            Topics.fault(topic).ifPresent(fault -> part.fault("topic", "Not a topic: " + fault));
        }
        if (uri != null && !uris.add(uri)) {
            part.fault("uri", "The instance " + uri + " is listed twice");
        }
        if (type == null) {
            return;
        }
        Map<Integer, Value> statics = new HashMap<>();
        values(
                part,
                type,
                statics,
                (leaf, key, typed) -> Optional.ofNullable(part.converted(key, typed, leaf.type()))
                        .ifPresent(value -> statics.put(leaf.index(), value)));
        if (type.kind() == TypeShape.Kind.RELATIONSHIP) {
            links.add(new Link(part, type));
        }
        if (uri != null) {
            String fed = topic == null ? topicByPattern(part, uri, type) : topic;
            listed.add(new Instance(uri, type, label, fed, StaticValues.of(statics), true));
        }
    }

    /** Listing a pattern's instance, to give it a label or a value, must not cut it off from its topic. */
    private @Nullable String topicByPattern(Part part, String uri, ModelType type) {
        Set<String> topics = new LinkedHashSet<>();
        for (InstancePattern pattern : patterns) {
            if (type.isA(pattern.type().uri())) {
                topics.addAll(pattern.topicsOf(uri));
            }
        }
        if (topics.size() > 1) {
            part.fault(
                    "topic",
                    "Give " + uri + " its topic, since the patterns allow several: "
                            + topics.stream().limit(2).collect(Collectors.joining(", ")));
        }
        return topics.stream().findFirst().orElse(null);
    }

    /** The static values and endpoints of an instance or a pattern. */
    static void values(Part part, ModelType type, Map<Integer, Value> statics, StaticsReader.Sink sink) {
        StaticsReader.read(part, type, statics, sink);
        for (int end = 0; end < ENDS.size(); end++) {
            String key = ENDS.get(end);
            if (type.kind() != TypeShape.Kind.RELATIONSHIP) {
                if (part.has(key)) {
                    part.fault(key, "Only a relationship has a " + key + ", and " + type.uri() + " is none");
                }
            } else if (part.uri(key) != null && end < type.leaves().size()) {
                sink.accept(type.leaves().get(end), key, part.get(key));
            }
        }
    }

    /** Each end of a listed relationship is listed too, or a pattern can make it, and is of a type that is allowed. */
    void checkLinks(World world) {
        for (Link link : links) {
            TypeShape.Endpoints allowed = requireNonNull(link.type().shape().endpoints());
            checkEnd(world, link.part(), ENDS.get(0), allowed.sourceTypes());
            checkEnd(world, link.part(), ENDS.get(1), allowed.targetTypes());
        }
    }

    private void checkEnd(World world, Part part, String key, List<String> allowed) {
        String uri = part.get(key).textValue();
        List<Instance> ends = uri == null ? List.of() : world.instancesNamed(uri);
        if (uri != null && ends.isEmpty() && !uris.contains(uri)) {
            part.unknown(key, "instance", uri, uris);
        } else if (!ends.isEmpty() && ends.stream().noneMatch(end -> isAllowed(end.type(), allowed))) {
            part.fault(
                    key,
                    "The " + key + " must be "
                            + (allowed.isEmpty() ? "an entity" : "of the type " + String.join(" or ", allowed))
                            + ", and " + uri
                            + (ends.get(0).listed() ? " is a " : " is not listed: a pattern would make it a ")
                            + ends.get(0).type().uri());
        }
    }

    private static boolean isAllowed(ModelType type, List<String> allowed) {
        return allowed.isEmpty()
                ? type.kind() == TypeShape.Kind.ENTITY
                : allowed.stream().anyMatch(type::isA);
    }
}
