package io.tagwell.api.settings;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One key of a configuration record. Immutable: each modifier returns a new setting.
 *
 * <pre>{@code
 * static final Setting<Integer> PORT = Setting.integer("Port", 1, 65535).withDefault(1883).help("The broker's port.");
 * }</pre>
 *
 * @param <T> what {@link Settings#get} returns for it
 */
public final class Setting<T> {
    /** What the operator may type, and how a form shows it. */
    public sealed interface Shape {
        record Text() implements Shape {}

        record Flag() implements Shape {}

        /** Bound as an Integer, or as a Long if {@code wide}. */
        record WholeNumber(long min, long max, boolean wide) implements Shape {}

        record TimeSpan(Duration min, Duration max) implements Shape {}

        /** Matched without regard to case, underscores, dots and spaces, by name or by {@link Spelled#spellings}. */
        record Choice(List<? extends Enum<?>> options) implements Shape {}

        /** @param maxLength the result is cut to this many characters */
        record Tokens(Escaping escaping, Role role, int maxLength) implements Shape {}

        /** What a template's result is for. */
        enum Role {
            /** A row waits until it can be resolved. */
            ADDRESS,
            /** An address that, left blank, names what the row is about. */
            IDENTITY,
            /** A row goes without it if it cannot be resolved. */
            KEY
        }

        record TextList() implements Shape {}

        record TextMap() implements Shape {}

        record Group(List<Setting<?>> members) implements Shape {}

        record GroupList(List<Setting<?>> members) implements Shape {}
    }

    /** What else the host must know of a setting. */
    public enum Trait {
        /** The record is faulty without it. Blank text and an empty list count as missing. */
        REQUIRED,
        /** Stored encrypted when saved through REST, and never shown. */
        SECRET,
        /** Decides where secrets go, or how safely. Whoever changes it must give the record's secrets again. */
        ADDRESS,
        /** A form gives it several lines. */
        MULTILINE,
        /** Few need it, so a form folds it away until it has a value. */
        ADVANCED,
        /**
         * Only an administrator may set, change or remove it: for whatever can name a file on the hub, or passes
         * options to a driver.
         */
        ADMINISTRATOR_ONLY
    }

    private final String key;
    private final Shape shape;
    private final Set<Trait> traits;
    private final @Nullable Object defaultValue;
    private final String help;

    private Setting(String key, Shape shape, Set<Trait> traits, @Nullable Object defaultValue, String help) {
        this.key = key;
        this.shape = shape;
        this.traits = traits;
        this.defaultValue = defaultValue;
        this.help = help;
    }

    private static <T> Setting<T> of(String key, Shape shape, @Nullable Object defaultValue) {
        return new Setting<>(key, shape, Set.of(), defaultValue, "");
    }

    public static Setting<String> text(String key) {
        return of(key, new Shape.Text(), null);
    }

    /**
     * The name of a file or folder on the hub, so it is {@link #administratorOnly}. Resolve it against
     * {@link io.tagwell.api.PluginContext#home}.
     */
    public static Setting<String> path(String key) {
        return text(key).administratorOnly();
    }

    public static Setting<Boolean> flag(String key, boolean defaultValue) {
        return of(key, new Shape.Flag(), defaultValue);
    }

    /** A flag that has no value when the operator leaves it out. */
    public static Setting<Boolean> flag(String key) {
        return of(key, new Shape.Flag(), null);
    }

    public static Setting<Integer> integer(String key, int min, int max) {
        return of(key, new Shape.WholeNumber(min, max, false), null);
    }

    public static Setting<Long> longInteger(String key, long min, long max) {
        return of(key, new Shape.WholeNumber(min, max, true), null);
    }

    public static Setting<Duration> duration(String key, Duration min, Duration max) {
        return of(key, new Shape.TimeSpan(min, max), null);
    }

    /** One of an enum's constants. {@code AT_LEAST_ONCE} is typed and shown as {@code AtLeastOnce}. */
    public static <E extends Enum<E>> Setting<E> choice(String key, Class<E> options) {
        return of(key, new Shape.Choice(List.of(options.getEnumConstants())), null);
    }

    /** Text with {@code [source.field]} tokens, which the host resolves for each row. */
    public static Setting<Template> template(String key, Escaping escaping) {
        return of(key, new Shape.Tokens(escaping, Shape.Role.ADDRESS, Integer.MAX_VALUE), null);
    }

    /** A template that has a default. */
    public static Setting<Template> template(String key, Escaping escaping, String defaultText) {
        return of(key, new Shape.Tokens(escaping, Shape.Role.ADDRESS, Integer.MAX_VALUE), defaultText);
    }

    /**
     * A template that, left blank, is {@code [instance.@uri]}; in {@code Topic} mode {@code [topic.path]}, and for a
     * description {@code [type.@name]}. Rows always have its address, whether or not the settings have a value.
     */
    public static Setting<Template> identityTemplate(String key, Escaping escaping) {
        return of(key, new Shape.Tokens(escaping, Shape.Role.IDENTITY, Integer.MAX_VALUE), null);
    }

    /** A record's key: it is never escaped, holds no row back, and may name an instance even for a description. */
    public static Setting<Template> keyTemplate(String key, String defaultText) {
        return of(key, new Shape.Tokens(Escaping.NONE, Shape.Role.KEY, Integer.MAX_VALUE), defaultText);
    }

    public static Setting<List<String>> textList(String key) {
        return of(key, new Shape.TextList(), List.of());
    }

    /** Names that the operator chooses, each with a text, such as HTTP headers. */
    public static Setting<Map<String, String>> textMap(String key) {
        return of(key, new Shape.TextMap(), Map.of());
    }

    /** A nested object. It has no value when the operator leaves it out. */
    public static Setting<Settings> group(String key, List<Setting<?>> members) {
        return of(key, new Shape.Group(List.copyOf(members)), null);
    }

    public static Setting<List<Settings>> groupList(String key, List<Setting<?>> members) {
        return of(key, new Shape.GroupList(List.copyOf(members)), List.of());
    }

    public Setting<T> withDefault(T value) {
        return new Setting<>(key, shape, traits, requireNonNull(value), help);
    }

    /** For a template whose target limits the length of a name. */
    public Setting<T> cutAt(int maxLength) {
        if (!(shape instanceof Shape.Tokens tokens)) {
            throw new IllegalStateException(key + " is not a template");
        }
        return new Setting<>(
                key, new Shape.Tokens(tokens.escaping(), tokens.role(), maxLength), traits, defaultValue, help);
    }

    /** A sentence or two for the form and the manual. */
    public Setting<T> help(String text) {
        return new Setting<>(key, shape, traits, defaultValue, text);
    }

    public Setting<T> required() {
        return with(Trait.REQUIRED);
    }

    public Setting<T> secret() {
        return with(Trait.SECRET);
    }

    public Setting<T> address() {
        return with(Trait.ADDRESS);
    }

    public Setting<T> multiline() {
        return with(Trait.MULTILINE);
    }

    public Setting<T> advanced() {
        return with(Trait.ADVANCED);
    }

    public Setting<T> administratorOnly() {
        return with(Trait.ADMINISTRATOR_ONLY);
    }

    private Setting<T> with(Trait trait) {
        Set<Trait> more = EnumSet.of(trait);
        more.addAll(traits);
        return new Setting<>(key, shape, more, defaultValue, help);
    }

    public String key() {
        return key;
    }

    public Shape shape() {
        return shape;
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** A {@code T}, except that a template's default is its text. */
    public Optional<Object> defaultValue() {
        return Optional.ofNullable(defaultValue);
    }

    public String helpText() {
        return help;
    }

    @Override
    public String toString() {
        return key;
    }
}
