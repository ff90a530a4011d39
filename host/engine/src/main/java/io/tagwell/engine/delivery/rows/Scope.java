package io.tagwell.engine.delivery.rows;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.row.TypedSchema;
import io.tagwell.runtime.template.TokenTemplate;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a selection means under one generation of the model. Thread-safe. */
public interface Scope {
    Selection selection();

    /** What the model lacks, for the operator. Null if nothing. */
    default @Nullable String fault() {
        return null;
    }

    /** Null in {@code Topic} mode. */
    @Nullable
    TypedSchema schema();

    /** The instances that a topic feeds. */
    List<Member> membersOf(String topic);

    @Nullable
    Member member(String uri);

    /** The instances that are listed, and then those that these topics make. */
    List<Member> members(Collection<String> topics);

    /** With {@link #filters}, these cover every topic that feeds an instance. */
    default Stream<String> listedTopics() {
        return Stream.empty();
    }

    default List<TopicFilter> filters() {
        return List.of();
    }

    /** As {@link #membersOf}, but it keeps nothing in memory. */
    default boolean feeds(String topic) {
        return !membersOf(topic).isEmpty();
    }

    /** What is probably wrong with a template's tokens, now that the type is known. */
    default List<String> warnings(TokenTemplate template) {
        return List.of();
    }

    /** The topics that the hub has seen, of those that feed an instance. */
    default Stream<Topic> knownTopics(SeriesDictionary dictionary) {
        return Stream.concat(
                        listedTopics().flatMap(name -> Stream.ofNullable(dictionary.topic(name))),
                        filters().stream().flatMap(filter -> dictionary.topics(filter, "")))
                .distinct()
                .filter(topic -> feeds(topic.name()));
    }
}
