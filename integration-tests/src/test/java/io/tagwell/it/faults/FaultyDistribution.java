package io.tagwell.it.faults;

import io.tagwell.it.faults.disk.FaultyDisk;
import io.tagwell.it.faults.disk.Orders;
import io.tagwell.it.faults.disk.Seam;
import io.tagwell.it.faults.disk.UnsyncedBytes;
import io.tagwell.it.faults.disk.UnsyncedNames;
import io.tagwell.it.harness.Distribution;
import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

/** Copies the built distribution with a {@link FaultyDisk} around its file layer. The product has no switch for this. */
final class FaultyDistribution {
    private static final String LOCAL = Type.getInternalName(LocalDisk.class);
    private static final String REAL = LOCAL.replace("LocalDisk", "RealDisk");

    private FaultyDistribution() {}

    /** Gives the copy's start script. */
    static Path install(Path copy) throws IOException {
        try (Stream<Path> files = Files.walk(Distribution.FOLDER)) {
            for (Path file : files.toList()) {
                Path target = copy.resolve(Distribution.FOLDER.relativize(file));
                Files.copy(file, target, StandardCopyOption.COPY_ATTRIBUTES);
                if (file.getFileName().toString().startsWith("tagwell-historian-store")) {
                    wrapDisk(target);
                }
            }
        }
        return copy.resolve("bin/tagwell");
    }

    private static void wrapDisk(Path bundle) throws IOException {
        Map<String, String> names = new HashMap<>(Map.of(Type.getInternalName(FaultyDisk.class), LOCAL));
        try (FileSystem jar = FileSystems.newFileSystem(bundle)) {
            List<Path> real;
            try (Stream<Path> files = Files.list(jar.getPath(LOCAL).getParent())) {
                real = files.filter(file -> file.toString().startsWith(LOCAL)).toList();
            }
            real.stream()
                    .map(file -> file.toString().replace(".class", ""))
                    .forEach(name -> names.put(name, name.replace(LOCAL, REAL)));
            for (Path file : real) {
                add(jar, Files.readAllBytes(file), names);
            }
            for (Class<?> host :
                    List.of(FaultyDisk.class, Seam.class, Orders.class, UnsyncedBytes.class, UnsyncedNames.class)) {
                for (Class<?> member : host.getNestMembers()) {
                    try (InputStream in = member.getResourceAsStream("/" + Type.getInternalName(member) + ".class")) {
                        add(jar, in.readAllBytes(), names);
                    }
                }
            }
        }
    }

    private static void add(FileSystem jar, byte[] code, Map<String, String> names) throws IOException {
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(0);
        reader.accept(new ClassRemapper(writer, new SimpleRemapper(Opcodes.ASM9, names)), 0);
        Path file = jar.getPath(names.getOrDefault(reader.getClassName(), reader.getClassName()) + ".class");
        Files.createDirectories(file.getParent());
        Files.write(file, writer.toByteArray());
    }
}
