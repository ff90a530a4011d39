package io.tagwell.engine.model.compile;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.model.ModelType;
import io.tagwell.engine.model.World;
import io.tagwell.engine.model.WorldId;
import java.util.List;
import java.util.Map;

/** Compiles a model, in time and memory that follow its size. */
public final class WorldCompiler {
    private WorldCompiler() {}

    /** @throws FaultyModelException with every fault that the model has */
    public static World compile(WorldId id, long generation, JsonNode json) throws FaultyModelException {
        Faults faults = new Faults();
        if (!json.isObject()) {
            faults.add("", "A model is a JSON object with types, instances and patterns");
        }
        Part model = new Part(json, "", faults).allowing(List.of("types", "instances", "patterns"));
        Declarations declarations = new Declarations(model);
        Map<String, ModelType> types = new TypeCompiler(declarations, model).compileAll();
        InstanceReader instances = new InstanceReader(model, declarations, types);
        World world = new World(id, generation, List.copyOf(types.values()), instances.listed(), instances.patterns());
        instances.checkLinks(world);
        faults.throwIfAny();
        return world;
    }
}
