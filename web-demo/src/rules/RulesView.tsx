import { RuleList } from './RuleList';
import { WhoCan } from './WhoCan';

export function RulesView() {
  return (
    <div className="halves">
      <WhoCan />
      <RuleList />
    </div>
  );
}
