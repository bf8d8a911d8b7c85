// The file operations that the standard library lacks, or does differently on Windows.
#pragma once

#include <cstdio>
#include <filesystem>
#include <system_error>

namespace keel::io::detail {

enum class IfExists { Fail, Overwrite };

/// Opens a file for writing bytes. Returns null, and sets `errno`, if it cannot.
std::FILE* createFile(const std::filesystem::path& file, IfExists ifExists);

/// Waits until what was written is on the disk. Returns false, and sets `errno`, if it cannot be.
bool flushToDisk(std::FILE* stream);

/// Gives a new file the access of the one that it will replace.
void inheritAccess(const std::filesystem::path& file, std::filesystem::perms access);

/// Renames a file over another in one step, so that a crash leaves one or the other whole.
std::error_code renameOver(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace keel::io::detail
