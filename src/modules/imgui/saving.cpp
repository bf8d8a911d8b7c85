// Saving and reloading, and the questions that come before either loses something.
#include <utility>

#include "model.hpp"

namespace keel::detail::panel {

void Model::save(PhysicsWorld& world, std::function<void()> then, std::string_view acceptedLoss) {
  PhysicsWorld& saved = session.level ? *session.level : world;
  session.question.reset();
  if (std::string loss = options.beforeSave ? options.beforeSave(saved) : "";
      !loss.empty() && loss != acceptedLoss) {
    session.question = Question{std::move(loss), true, std::move(then)};
  } else if (show(options.onSave(saved))) {
    session.unsaved = false;
    session.fileError.clear();
    if (then) then();
  }
}

void Model::confirmLeaving(const char* question, std::function<void()> then) {
  if (!session.unsaved) return then();
  session.question = {question, false, std::move(then)};
}

void Model::askToReload(const char* question) {
  confirmLeaving(question, [this] { session.isReloadDue = true; });
}

void Model::reloadIfDue() {
  if (!options.onReload) return;
  if (options.hasFileChanged && options.hasFileChanged())
    askToReload("The file has changed, and there are edits that are not saved.");
  if (!std::exchange(session.isReloadDue, false)) return;
  const Result<> reloaded = options.onReload();
  if (reloaded) session.unsaved = false;
  session.fileError = reloaded.error().message;
}

}  // namespace keel::detail::panel
