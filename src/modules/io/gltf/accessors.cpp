#include "modules/io/gltf/accessors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace keel::io::detail::gltf {
namespace {

// A range of `count` elements of `size` bytes each, in a buffer view.
struct Run {
  int view;
  std::size_t offset, count, size;
  bool strided{};
};

std::size_t sizeOf(int componentType) {
  return static_cast<std::size_t>(
      tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(componentType)));
}

std::size_t widthOf(const tinygltf::Accessor& accessor) {
  return static_cast<std::size_t>(
      tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type)));
}

Run denseRun(const tinygltf::Accessor& accessor) {
  return {accessor.bufferView, accessor.byteOffset, accessor.count,
          widthOf(accessor) * sizeOf(accessor.componentType), true};
}

Run sparseIndices(const tinygltf::Accessor& accessor) {
  const auto& sparse = accessor.sparse;
  return {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
          static_cast<std::size_t>(sparse.count), sizeOf(sparse.indices.componentType)};
}

Run sparseValues(const tinygltf::Accessor& accessor) {
  const auto& sparse = accessor.sparse;
  return {sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
          static_cast<std::size_t>(sparse.count), denseRun(accessor).size};
}

const tinygltf::BufferView& viewOf(const tinygltf::Model& model, const Run& run) {
  return model.bufferViews[static_cast<std::size_t>(run.view)];
}

std::size_t strideOf(const tinygltf::Model& model, const Run& run) {
  const std::size_t stride = viewOf(model, run).byteStride;
  return run.strided && stride != 0 ? stride : run.size;
}

const unsigned char* elementAt(const tinygltf::Model& model, const Run& run, std::size_t index) {
  const tinygltf::BufferView& view = viewOf(model, run);
  return model.buffers[static_cast<std::size_t>(view.buffer)].data.data() + view.byteOffset +
         run.offset + index * strideOf(model, run);
}

void checkRun(Source& source, const tinygltf::Model& model, int accessor, const Run& run) {
  if (run.view < 0 || run.count == 0) return;
  const std::uint64_t end =
      run.offset + std::uint64_t{run.count - 1} * strideOf(model, run) + run.size;
  if (const std::size_t length = viewOf(model, run).byteLength; end > length) {
    refuseAccessor(
        source, accessor,
        fmt::format("is out of range: it ends at byte {} of bufferViews[{}], which has {}", end,
                    run.view, length));
  }
}

template <class Stored>
double load(const unsigned char* bytes, bool normalized) {
  Stored stored{};
  std::memcpy(&stored, bytes, sizeof stored);
  const auto number = static_cast<double>(stored);
  if (!normalized || std::is_floating_point_v<Stored>) return number;
  return std::max(number / std::numeric_limits<Stored>::max(), -1.0);
}

double componentAt(const unsigned char* bytes, int type, bool normalized) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return load<std::int8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return load<std::uint8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return load<std::int16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return load<std::uint16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return load<std::uint32_t>(bytes, normalized);
    default: return load<float>(bytes, normalized);
  }
}

const char* nameOfType(int type) {
  switch (type) {
    case TINYGLTF_TYPE_VEC3: return "VEC3";
    case TINYGLTF_TYPE_VEC4: return "VEC4";
    case TINYGLTF_TYPE_MAT4: return "MAT4";
    default: return "SCALAR";
  }
}

template <class Number>
std::vector<Number> readAll(Source& source, const tinygltf::Model& model, int index, int type) {
  const tinygltf::Accessor& accessor = model.accessors[static_cast<std::size_t>(index)];
  if (accessor.type != type) {
    refuseAccessor(source, index,
                   fmt::format("has the wrong type for its use; it must be {}", nameOfType(type)));
  }
  const std::size_t replaced = accessor.sparse.isSparse ? sparseIndices(accessor).count : 0;
  if (!source.spend(accessor.count + replaced)) return {};

  // An accessor with no view stands for zeros, such as a morph target's, and could claim any length
  // without growing the file.
  const auto holds = [&accessor](const tinygltf::Buffer& buffer) {
    return buffer.data.size() >= accessor.count;
  };
  if (accessor.bufferView < 0 &&
      (!source.spend(model.buffers.size()) || std::ranges::none_of(model.buffers, holds))) {
    refuseAccessor(source, index, "has more elements than any of the file's buffers has bytes");
    return {};
  }

  const std::size_t width = widthOf(accessor);
  std::vector<Number> numbers;
  if (accessor.count > numbers.max_size() / width) {
    refuseAccessor(source, index, "has more elements than this platform can address");
    return {};
  }
  numbers.resize(accessor.count * width);
  const auto copy = [&](const Run& run, std::size_t from, std::size_t to) {
    const unsigned char* bytes = elementAt(model, run, from);
    for (std::size_t part = 0; part < width; ++part, bytes += run.size / width) {
      numbers[to * width + part] =
          static_cast<Number>(componentAt(bytes, accessor.componentType, accessor.normalized));
    }
  };
  if (const Run dense = denseRun(accessor); dense.view >= 0) {
    for (std::size_t at = 0; at < dense.count; ++at) copy(dense, at, at);
  }
  for (std::size_t at = 0; at < replaced; ++at) {
    const auto to =
        static_cast<std::size_t>(componentAt(elementAt(model, sparseIndices(accessor), at),
                                             accessor.sparse.indices.componentType, false));
    if (to >= accessor.count) {
      refuseAccessor(source, index,
                     fmt::format("replaces element {}; it has only {}", to, accessor.count));
      return {};
    }
    copy(sparseValues(accessor), at, to);
  }
  return numbers;
}

}  // namespace

bool isComponentType(int type, bool ofIndices) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return true;
    case TINYGLTF_COMPONENT_TYPE_BYTE:
    case TINYGLTF_COMPONENT_TYPE_SHORT:
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return !ofIndices;
    default: return false;
  }
}

void refuseAccessor(Source& source, int accessor, std::string_view text) {
  if (source.failed()) return;
  Value(source)["accessors"].elements()[static_cast<std::size_t>(accessor)].refuse(text);
}

void checkAccessors(Source& source, const tinygltf::Model& model) {
  const std::vector<Value> views = Value(source)["bufferViews"].elements();
  for (std::size_t at = 0; at < views.size(); ++at) {
    const tinygltf::BufferView& view = model.bufferViews[at];
    const std::size_t held = model.buffers[static_cast<std::size_t>(view.buffer)].data.size();
    if (view.byteOffset + view.byteLength <= held) continue;
    views[at].refuse(fmt::format("is out of range: it ends at byte {} of buffers[{}], which has {}",
                                 view.byteOffset + view.byteLength, view.buffer, held));
  }
  int index = 0;
  for (const tinygltf::Accessor& accessor : model.accessors) {
    checkRun(source, model, index, denseRun(accessor));
    if (accessor.sparse.isSparse) {
      checkRun(source, model, index, sparseIndices(accessor));
      checkRun(source, model, index, sparseValues(accessor));
    }
    ++index;
  }
}

std::vector<float> readFloats(Source& source, const tinygltf::Model& model, int accessor,
                              int type) {
  std::vector<float> numbers = readAll<float>(source, model, accessor, type);
  if (std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }))
    return numbers;
  refuseAccessor(source, accessor, "holds a number that is not finite");
  return {};
}

std::vector<std::uint32_t> readIndices(Source& source, const tinygltf::Model& model, int accessor,
                                       int type) {
  const tinygltf::Accessor& read = model.accessors[static_cast<std::size_t>(accessor)];
  if (!isComponentType(read.componentType, true) || read.normalized)
    refuseAccessor(source, accessor, "holds indices; they must be unsigned whole numbers");
  return readAll<std::uint32_t>(source, model, accessor, type);
}

}  // namespace keel::io::detail::gltf
