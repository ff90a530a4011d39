package io.tagwell.engine.model.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.engine.model.compile.WorldCompiler;
import io.tagwell.fuzz.Inputs;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A model is compiled or has its faults listed, and the stored form of a good one compiles again. */
class ModelFuzzTest {
    private static final WorldId ID = new WorldId("main", "default");

    static Stream<byte[]> seeds() {
        return Inputs.json(
                "{'types':[{'uri':'u:S','properties':[{'uri':'u:l','type':'xsd:double','field':'l'},{'uri':'u:h','type':'xsd:string'}]}],"
                        + "'instances':[{'uri':'u:a','type':'u:S','topic':'y/s','values':{'u:h':'Y'}}],"
                        + "'patterns':[{'topic':'d/{h}/{id}','type':'u:S','uri':'u:{h}:{id}','label':'S {id}','values':{'u:h':'{h}'}}]}",
                "{'types':[{'uri':'u:E','kind':'enum','keyType':'xsd:int','members':[{'key':1,'name':'on'}]},"
                        + "{'uri':'u:C','kind':'compound','fields':[{'name':'v','type':'u:E','from':'value'},{'name':'k','type':'xsd:decimal','constant':1.5}]},"
                        + "{'uri':'u:G','kind':'composite','properties':[{'uri':'u:c','type':'u:C'}]},"
                        + "{'uri':'u:P','properties':[{'uri':'u:g','type':'u:G'}]},{'uri':'u:Q','parentUri':'u:P'}]}",
                "{'types':[{'uri':'u:P'},{'uri':'u:R','kind':'relationship','endpoints':{'sourceTypes':['u:P'],'targetTypes':[]}}],"
                        + "'instances':[{'uri':'u:p','type':'u:P'},{'uri':'u:r','type':'u:R','source':'u:p','target':'u:p'}]}");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException, FaultyModelException {
        JsonNode model;
        try {
            model = ModelText.parse(input);
            WorldCompiler.compile(ID, 1, model);
        } catch (FaultyModelException refused) {
            assertThat(refused.faults()).isNotEmpty();
            return;
        }
        assertThat(WorldCompiler.compile(ID, 1, ModelText.parse(ModelText.plain(model))))
                .isNotNull();
    }
}
