package io.tagwell.launcher.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** Files and folders that only their owner and the machine's administrators can open. */
final class PrivateFiles {
    private PrivateFiles() {}

    static Path createFile(Path file) throws IOException {
        return restrict(Files.createFile(file, mode(file, "rw-------")));
    }

    static Path createFolder(Path folder) throws IOException {
        return restrict(Files.createDirectory(folder, mode(folder, "rwx------")));
    }

    private static FileAttribute<?>[] mode(Path path, String mode) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))}
                : new FileAttribute<?>[0];
    }

    /** Windows has access lists in place of modes. Administrators are those who may change the list. */
    private static Path restrict(Path path) throws IOException {
        AclFileAttributeView access = Files.getFileAttributeView(path, AclFileAttributeView.class);
        if (access != null) {
            List<AclEntry> entries = new ArrayList<>(access.getAcl());
            entries.removeIf(entry ->
                    entry.type() != AclEntryType.DENY && !entry.permissions().contains(AclEntryPermission.WRITE_ACL));
            AclEntry.Builder own = AclEntry.newBuilder()
                    .setType(AclEntryType.ALLOW)
                    .setPrincipal(access.getOwner())
                    .setPermissions(AclEntryPermission.values());
            if (Files.isDirectory(path)) {
                own.setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT);
            }
            entries.add(own.build());
            access.setAcl(entries);
        }
        return path;
    }
}
