package io.tagwell.engine.model;

import io.tagwell.api.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The members of an enum type. */
public final class Enumeration {
    /** @param key of the key type */
    public record Member(Value key, String name, @Nullable String label) {
        public String labelOrName() {
            return label == null ? name : label;
        }
    }

    private final String uri;
    private final XsdType keyType;
    private final List<Member> members;
    private final Map<Value, Member> byKey = new HashMap<>();

    public Enumeration(String uri, XsdType keyType, List<Member> members) {
        this.uri = uri;
        this.keyType = keyType;
        this.members = List.copyOf(members);
        members.forEach(member -> byKey.put(member.key(), member));
    }

    public String uri() {
        return uri;
    }

    public XsdType keyType() {
        return keyType;
    }

    public List<Member> members() {
        return members;
    }

    /** @param key already converted to the key type */
    public @Nullable Member member(Value key) {
        return byKey.get(key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Enumeration that
                && uri.equals(that.uri)
                && keyType == that.keyType
                && members.equals(that.members);
    }

    @Override
    public int hashCode() {
        return uri.hashCode();
    }
}
