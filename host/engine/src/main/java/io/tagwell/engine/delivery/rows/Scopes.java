package io.tagwell.engine.delivery.rows;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.Mode;
import io.tagwell.engine.model.Instance;
import io.tagwell.engine.model.ModelType;
import io.tagwell.engine.model.TypeShape;
import io.tagwell.engine.model.World;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.live.Models;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.row.TypedSchema;
import io.tagwell.runtime.settings.Names;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives one selection its meaning at any place in the journal.
 *
 * @param warnings hears of values that do not fit their columns
 */
public record Scopes(Models models, SeriesDictionary dictionary, Selection selection, Consumer<String> warnings) {
    /** Under the model that was in force for the record at this sequence. */
    public Scope at(long sequence) throws IOException {
        if (selection.mode() == Mode.TOPIC) {
            return new TopicScope(selection, requireNonNull(selection.filter()));
        }
        WorldId id = world();
        World world = id == null ? null : models.at(id, sequence).orElse(null);
        if (world == null) {
            String name = selection.branch() + "/" + selection.domain();
            return unknown(
                    "There is no model " + name + ". Check Branch and Domain, or add config/model/" + name + ".json");
        }
        if (!selection.instanceUri().isEmpty()) {
            List<Instance> named = world.instancesNamed(selection.instanceUri());
            List<Instance> fitting =
                    named.stream().filter(each -> hasProperty(each.type())).toList();
            if (named.isEmpty()) {
                return unknown("The model " + id + " has no instance " + selection.instanceUri());
            }
            return fitting.isEmpty()
                    ? unknownProperty(named.get(0).type())
                    : new ModelScope.OfInstance(this, world, fitting);
        }
        ModelType type = world.type(selection.typeUri());
        if (type == null) {
            List<String> known = world.types().stream().map(ModelType::uri).toList();
            return unknown(
                    Names.unknown("type " + selection.typeUri() + " in the model " + id, selection.typeUri(), known));
        }
        boolean described = selection.mode() == Mode.TYPE_DESCRIPTION;
        if (!type.kind().hasInstances() && !(described && type.kind() == TypeShape.Kind.ENUM)) {
            return unknown("The " + type.kind().spelling() + " type " + type.uri()
                    + " has no instances. Name an entity or relationship type");
        }
        if (described) {
            return new DescriptionScope(selection, type.shape(), world.generation());
        }
        return hasProperty(type) ? new ModelScope.OfType(this, world, type) : unknownProperty(type);
    }

    public Scope today() throws IOException {
        return at(Long.MAX_VALUE);
    }

    /** Null in {@code Topic} mode, and for names that no world can have. */
    public @Nullable WorldId world() {
        try {
            return selection.mode() == Mode.TOPIC ? null : new WorldId(selection.branch(), selection.domain());
        } catch (IllegalArgumentException illegal) {
            return null;
        }
    }

    private boolean hasProperty(ModelType type) {
        return selection.propertyUri().isEmpty() || type.property(selection.propertyUri()) != null;
    }

    private Scope unknownProperty(ModelType type) {
        String uri = selection.propertyUri();
        return unknown(Names.unknown(
                "property " + uri + " of the type " + type.uri(), uri, new TreeSet<>(type.propertyUris())));
    }

    /** A scope with no instances, and this reason for it. */
    public Scope unknown(String fault) {
        return new Unknown(selection, fault);
    }

    private record Unknown(Selection selection, String fault) implements Scope {
        @Override
        public TypedSchema schema() {
            return TypedSchema.EMPTY;
        }

        @Override
        public List<Member> membersOf(String topic) {
            return List.of();
        }

        @Override
        public @Nullable Member member(String uri) {
            return null;
        }

        @Override
        public List<Member> members(Collection<String> topics) {
            return List.of();
        }
    }
}
