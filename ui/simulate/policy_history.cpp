#include "ui/simulate/policy_history.h"

#include <QDeadlineTimer>

namespace sluice::ui {

class PolicyHistory::EditCommand : public QUndoCommand {
public:
    EditCommand(PolicyHistory& history, std::vector<Policy> after)
        : QUndoCommand(QObject::tr("policy edit"))
        , m_history(history)
        , m_before(history.m_policies)
        , m_after(std::move(after))
    {
    }

    void undo() override
    {
        m_mergeDeadline = QDeadlineTimer(0);
        applyPolicies(m_before);
    }

    void redo() override { applyPolicies(m_after); }

    /// The index of the edited policy, or -1 for an addition or removal, which never merges.
    [[nodiscard]] int id() const override
    {
        return m_before.size() == m_after.size()
            ? static_cast<int>(std::ranges::mismatch(m_before, m_after).in1 - m_before.begin())
            : -1;
    }

    bool mergeWith(const QUndoCommand* other) override
    {
        if (m_mergeDeadline.hasExpired())
            return false;
        const auto& next = dynamic_cast<const EditCommand&>(*other);
        m_after = next.m_after;
        m_mergeDeadline = next.m_mergeDeadline;
        return true;
    }

private:
    void applyPolicies(const std::vector<Policy>& policies)
    {
        m_history.m_simulation.setPolicies(m_history.m_policies = policies);
    }

    PolicyHistory& m_history;
    std::vector<Policy> m_before;
    std::vector<Policy> m_after;
    QDeadlineTimer m_mergeDeadline{800};
};

PolicyHistory::PolicyHistory(session::SimulationSession& simulation, QObject* parent)
    : QUndoStack(parent)
    , m_simulation(simulation)
    , m_policies(simulation.getPolicies())
{
    setUndoLimit(200);
    connect(&simulation, &session::SimulationSession::policiesChanged, this, [this] {
        if (m_simulation.getPolicies() != m_policies)
            push(new EditCommand(*this, m_simulation.getPolicies()));
    });
    // Clear the stack for new traffic, which may lack the key fields of earlier policies.
    connect(&simulation, &session::SimulationSession::workloadChanged, this,
            [this, previousFiles = QStringList()](bool isNewTraffic) mutable {
                const QStringList& files = m_simulation.getWorkload()->source.files;
                if ((std::exchange(previousFiles, files) != files || files.isEmpty()) && isNewTraffic)
                    clear();
            });
}

} // namespace sluice::ui
