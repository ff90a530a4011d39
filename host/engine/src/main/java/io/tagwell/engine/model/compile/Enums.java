package io.tagwell.engine.model.compile;

import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Enumeration;
import io.tagwell.engine.model.XsdType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads enum types. */
final class Enums {
    private static final List<String> MEMBER_KEYS = List.of("key", "name", "label");

    private Enums() {}

    static Enumeration read(Declared type) {
        XsdType keyType = keyType(type.part());
        List<Enumeration.Member> members = new ArrayList<>();
        Set<Value> keys = new HashSet<>();
        Set<String> names = new HashSet<>();
        for (Part part : type.part().objects("members")) {
            part.allowing(MEMBER_KEYS);
            String name = part.name("name");
            Value key = part.has("key") ? part.converted("key", part.get("key"), keyType) : null;
            if (!part.has("key")) {
                part.fault("key", "This is required");
            } else if (key != null && !keys.add(key)) {
                part.fault("key", type.uri() + " has the key " + key + " twice");
            }
            if (name != null && !names.add(name)) {
                part.fault("name", type.uri() + " has the name " + name + " twice");
            }
            if (key != null && name != null) {
                members.add(new Enumeration.Member(key, name, part.text("label")));
            }
        }
        return new Enumeration(type.uri(), keyType, members);
    }

    private static XsdType keyType(Part part) {
        String typed = part.text("keyType");
        Optional<XsdType> legal = XsdType.of(typed == null ? XsdType.INT.uri() : typed)
                .filter(type -> type.isInteger() || type == XsdType.STRING || type == XsdType.BOOLEAN);
        if (legal.isEmpty()) {
            part.fault("keyType", "Expected xsd:string, xsd:boolean or an integer type such as xsd:int, not " + typed);
        }
        return legal.orElse(XsdType.ANY_TYPE);
    }
}
