package io.tagwell.engine.model.compile;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Enumeration;
import io.tagwell.engine.model.Leaf;
import io.tagwell.engine.model.TypeShape;
import io.tagwell.engine.model.XsdType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The declared types of a model, with every reference among them checked. */
final class Declarations {
    static final int MAX_DEPTH = 32;

    private final Map<String, Declared> byUri = new LinkedHashMap<>();
    private final Map<String, Enumeration> enums = new HashMap<>();
    private final List<String> valueTypeNames = new ArrayList<>();
    /** How many levels of parents or of nesting each type has. Past the limit if it has no end. */
    private final Map<String, Integer> depths = new HashMap<>();

    Declarations(Part model) {
        for (Part part : model.objects("types")) {
            Declared type = Declared.read(part);
            if (type != null && type.uri().regionMatches(true, 0, "xsd:", 0, "xsd:".length())) {
                part.fault("uri", "URIs that start with xsd: are the built-in types");
            } else if (type != null && byUri.putIfAbsent(type.uri(), type) != null) {
                part.fault("uri", "The type " + type.uri() + " is declared twice");
            } else if (type != null && type.kind() == TypeShape.Kind.ENUM) {
                enums.put(type.uri(), Enums.read(type));
            }
        }
        Arrays.stream(XsdType.values()).map(XsdType::uri).forEach(valueTypeNames::add);
        all().stream()
                .filter(type -> !type.kind().hasInstances())
                .map(Declared::uri)
                .forEach(valueTypeNames::add);
        all().forEach(this::check);
        all().forEach(this::measure);
    }

    Collection<Declared> all() {
        return byUri.values();
    }

    @Nullable
    Declared get(String uri) {
        return byUri.get(uri);
    }

    Set<String> uris() {
        return byUri.keySet();
    }

    @Nullable
    Enumeration enumeration(String uri) {
        return enums.get(uri);
    }

    /** The type of the one column that a member of this type is, if it is one. */
    Optional<XsdType> scalar(String typeUri) {
        Enumeration enumeration = enums.get(typeUri);
        return enumeration == null ? XsdType.of(typeUri) : Optional.of(enumeration.keyType());
    }

    /** False if following its parents or its nested types would not end, or not soon enough. */
    boolean isBounded(Declared type) {
        return depths.getOrDefault(type.uri(), 0) <= MAX_DEPTH;
    }

    @Nullable
    Declared parentOf(Declared type) {
        Declared parent = type.parentUri() == null ? null : byUri.get(type.parentUri());
        return parent != null && parent.kind() == type.kind() ? parent : null;
    }

    private void check(Declared type) {
        String parentUri = type.parentUri();
        if (parentUri != null && !byUri.containsKey(parentUri)) {
            type.part().unknown("parentUri", "type", parentUri, uris());
        } else if (parentUri != null && parentOf(type) == null) {
            type.part()
                    .fault(
                            "parentUri",
                            "The parent must be of the kind " + type.kind().spelling() + ", and " + parentUri
                                    + " is not");
        }
        Set<String> seen = new HashSet<>();
        for (Declared.Member member : type.members()) {
            String key = member.uri() == null || !type.kind().hasInstances() ? member.name() : member.uri();
            if (!seen.add(key)) {
                member.part().fault(member.uri() == null ? "name" : "uri", type.uri() + " has " + key + " twice");
            }
            checkType(type, member);
        }
        if (type.members().stream().filter(Declared.Member::timeAxis).count() > 1) {
            type.part().fault("fields", "Only one field of a compound can be its time axis");
        }
    }

    private void checkType(Declared owner, Declared.Member member) {
        Part part = member.part();
        Optional<XsdType> scalar = scalar(member.type());
        Declared nested = byUri.get(member.type());
        if (scalar.isPresent()) {
            checkSource(member, scalar.get());
        } else if (nested == null) {
            part.unknown("type", "type", member.type(), valueTypeNames);
        } else if (nested.kind().hasInstances()) {
            part.fault(
                    "type",
                    nested.uri() + " has instances, so it is no type of value. Use a composite or a relationship");
        } else if (owner.kind() == TypeShape.Kind.COMPOUND && nested.kind() == TypeShape.Kind.COMPOSITE) {
            part.fault("type", "A compound holds one sample, so it cannot hold the composite " + nested.uri());
        } else if (owner.kind() == TypeShape.Kind.COMPOUND && (member.from() != null || member.timeAxis())) {
            part.fault("", "A nested compound takes no from, constant or isTimeAxis: its own fields do");
        }
    }

    private static void checkSource(Declared.Member member, XsdType type) {
        Part part = member.part();
        if (member.from() == null && !part.has("from")) {
            part.fault("from", "A field needs from (value, time or quality) or a constant");
        } else if (member.from() == Leaf.Source.TIME && type != XsdType.DATE_TIME) {
            part.fault("type", "A sample's time is an xsd:dateTime");
        } else if (member.from() == Leaf.Source.QUALITY && type.convert(Value.of((long) Quality.STALE)) == null) {
            part.fault("type", "A sample's quality is a code such as 192 or 500: use xsd:int");
        } else if (member.timeAxis() && type != XsdType.DATE_TIME) {
            part.fault("isTimeAxis", "A time axis is an xsd:dateTime");
        } else if (member.from() == Leaf.Source.CONSTANT) {
            var unused = part.converted("constant", part.get("constant"), type);
        }
    }

    /** An entity leads only to its parent and a value type only to those in it, so each kind of cycle is found alone. */
    private List<Declared> below(Declared type) {
        if (type.kind().hasInstances()) {
            return Stream.ofNullable(parentOf(type)).toList();
        }
        return type.members().stream()
                .map(member -> byUri.get(member.type()))
                .filter(nested -> nested != null && !nested.kind().hasInstances())
                .distinct()
                .toList();
    }

    /** Depth first, on a stack of its own: a chain in a faulty model may be of any length. */
    private void measure(Declared start) {
        List<Declared> chain = new ArrayList<>();
        Map<String, Integer> placeInChain = new HashMap<>();
        Deque<Iterator<Declared>> waiting =
                new ArrayDeque<>(List.of(List.of(start).iterator()));
        while (waiting.element().hasNext() || !chain.isEmpty()) {
            if (!waiting.element().hasNext()) {
                waiting.pop();
                Declared done = chain.remove(chain.size() - 1);
                placeInChain.remove(done.uri());
                settle(done);
                continue;
            }
            Declared next = waiting.element().next();
            Integer place = placeInChain.get(next.uri());
            if (place != null) {
                reportCycle(chain.subList(place, chain.size()));
            } else if (!depths.containsKey(next.uri())) {
                placeInChain.put(next.uri(), chain.size());
                chain.add(next);
                waiting.push(below(next).iterator());
            }
        }
    }

    private void settle(Declared type) {
        int deepest = below(type).stream()
                .mapToInt(next -> depths.getOrDefault(next.uri(), MAX_DEPTH + 1))
                .max()
                .orElse(0);
        if (deepest == MAX_DEPTH) {
            type.part().fault("", type.uri() + " is more than " + MAX_DEPTH + " types deep");
        }
        depths.put(type.uri(), deepest + 1);
    }

    private static void reportCycle(List<Declared> cycle) {
        Declared first = cycle.get(0);
        boolean inherits = first.kind().hasInstances();
        String names = cycle.stream().limit(MAX_DEPTH).map(Declared::uri).collect(Collectors.joining(" → "));
        first.part()
                .fault(
                        inherits ? "parentUri" : "",
                        "A cycle: a type cannot " + (inherits ? "derive from" : "contain") + " itself, as in " + names
                                + (cycle.size() > MAX_DEPTH ? " → … → " : " → ") + first.uri());
    }
}
